"""Small files that people edit."""

from __future__ import annotations

from collab.errors import Unreadable
from collab.i18n import Phrase

_MAX_CHARS = 1024 * 1024


def read_text(path: str) -> str:
    """The file's text, or '' if there is no such file."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_MAX_CHARS + 1)
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise Unreadable(Phrase("{file} is not UTF-8; save it as UTF-8", file=path)) from None
    except OSError as error:
        raise Unreadable(Phrase("{file} cannot be read: {error}", file=path, error=str(error))) from None
    if len(text) > _MAX_CHARS:
        raise Unreadable(Phrase("{file} is over 1 MiB", file=path))
    return text
