"""What the host puts in the environment of hooks and agents' shells."""

from __future__ import annotations

import os

# The host runs the file that this variable names before each of an agent's commands.
ENV_FILE = "CODEBUDDY_ENV_FILE"
_PASSWORD = "CODEBUDDY_GATEWAY_PASSWORD"
# Blanking out a password of a few letters would spoil ordinary words.
_SHORTEST_SECRET = 8


def own_session() -> str | None:
    return os.environ.get("CODEBUDDY_SESSION_ID") or None


def password() -> str | None:
    return os.environ.get(_PASSWORD) or None


def without_password(text: str, secret: str | None = None) -> str:
    secret = secret or password() or ""
    return text.replace(secret, "[password]") if len(secret) >= _SHORTEST_SECRET else text


def for_children() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != _PASSWORD}


def parent_session() -> str | None:
    """A subagent's shell has an id of its own. Engines after 2.114 also give its window's, for tracing."""
    entries = (entry.partition("=") for entry in os.environ.get("BAGGAGE", "").split(","))
    return next((value for name, _equals, value in entries if name == "codebuddy.session_id"), None)
