"""Everything that knows WorkBuddy: its paths, routes and record shapes."""

import sys

# Where click and rich are installed, httpx imports them for a command line that we never use. That would
# be a tenth of a lingering tick's memory. httpx expects this import to fail.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
