"""Reading the small files that people edit, and writing those that only the user may read."""

from __future__ import annotations

import os

from collab.errors import Unreadable, cannot_read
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
        raise cannot_read(path, error) from None
    if len(text) > _MAX_CHARS:
        raise Unreadable(Phrase("{file} is over 1 MiB", file=path))
    return text


def private(path: str, flags: int) -> int:
    """An `opener` for files that only the user may read."""
    return os.open(path, flags, 0o600)
