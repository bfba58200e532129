"""The gateway's password. It is looked up when needed and kept nowhere."""

from __future__ import annotations

import os

from collab.errors import CollabError
from collab.files import mentions
from collab.host import environment


def password(home: str) -> str | None:
    return environment.password() or _from_settings(home)


def without_password(home: str, text: str) -> str:
    """The environment and the settings may each hold one."""
    text = environment.without_password(text)
    secret = _from_settings(home)
    return environment.without_password(text, secret) if secret else text


def _from_settings(home: str) -> str | None:
    # JSON can also spell a key's letters as escapes.
    if not mentions(os.path.join(home, "settings.json"), b'"password"', b"\\u006", b"\\u007"):
        return None
    from collab.host import settings

    try:
        gateway = settings.read(settings.path(home)).values().get("gateway")
    except (CollabError, OSError):
        return None
    secret = gateway.get("password") if isinstance(gateway, dict) else None
    return secret if isinstance(secret, str) and secret else None
