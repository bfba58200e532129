"""The gateway's password. It is looked up when needed and kept nowhere."""

from __future__ import annotations

from collab.errors import CollabError
from collab.host import environment


def password(home: str) -> str | None:
    return environment.password() or _from_settings(home)


def _from_settings(home: str) -> str | None:
    from collab.host import settings

    try:
        gateway = settings.read(settings.path(home)).values().get("gateway")
    except (CollabError, OSError):
        return None
    secret = gateway.get("password") if isinstance(gateway, dict) else None
    return secret if isinstance(secret, str) and secret else None
