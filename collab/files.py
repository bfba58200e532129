"""Reading the small files that people edit, and writing those that only the user may read."""

from __future__ import annotations

import os
import stat
import time

from collab.errors import Unreadable, cannot_read
from collab.i18n import Phrase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

_MAX_CHARS = 1024 * 1024
_PAUSE_SECONDS = 0.01


def patiently(step: Callable[[], T], seconds: float = 0.25) -> T:
    """On Windows a file cannot be replaced while it is read, nor opened while it is being replaced."""
    for _attempt in range(round(seconds / _PAUSE_SECONDS)):
        try:
            return step()
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
    return step()


def read_text(path: str) -> str:
    """The file's text, or '' if there is no such file."""
    try:
        with patiently(lambda: open(path, encoding="utf-8-sig")) as file:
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


def mentions(path: str, *words: bytes) -> bool:
    """Whether a file is worth the import of its parser."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError:
        return False
    return any(word in data for word in words)


def private(path: str, flags: int) -> int:
    """An `opener` for files that only the user may read."""
    return os.open(path, flags, 0o600)


def create_private(path: str) -> None:
    # Only if it is new: closing any descriptor of a file drops the locks that SQLite holds on it.
    if not os.path.exists(path):
        os.close(private(path, os.O_CREAT | os.O_WRONLY))


def made_private(path: str, flags: int) -> int:
    """Like `private`, also for a file that was there already. A device's mode is not ours to change."""
    descriptor = private(path, flags)
    if os.name == "posix" and stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.chmod(descriptor, 0o600)
    return descriptor


def replace_whole(path: str, data: bytes) -> None:
    """After a crash, the file is the old one or the new one."""
    with open(f"{path}.new", "wb", opener=private) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    patiently(lambda: os.replace(f"{path}.new", path))
