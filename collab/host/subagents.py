"""A subagent's shell has a session id of its own, which no window ever opens."""

from __future__ import annotations

import os


def parent_session() -> str | None:
    """The window's session, from the tracing variable that engines after 2.114 set."""
    entries = (entry.partition("=") for entry in os.environ.get("BAGGAGE", "").split(","))
    return next((value for name, _equals, value in entries if name == "codebuddy.session_id"), None)
