"""Starting a process that is no part of the host."""

from __future__ import annotations

import subprocess
import sys

from collab.host.environment import for_children

if sys.platform == "win32":
    NO_CONSOLE = subprocess.CREATE_NO_WINDOW
else:
    NO_CONSOLE = 0


def outside_any_session() -> dict[str, str]:
    """A job's command would otherwise pass for the session whose hook happened to keep the clock."""
    return {name: value for name, value in for_children().items() if name != "CODEBUDDY_SESSION_ID"}
