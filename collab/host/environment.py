"""What the host puts in the environment of hooks and agents' shells."""

from __future__ import annotations

import os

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
