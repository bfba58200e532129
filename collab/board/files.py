"""Writing files that hold the team's mail, so that only the user can read them."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from typing import BinaryIO

from collab.errors import CollabError
from collab.folders import contains, folder_key
from collab.i18n import _
from collab.places import Places


def _private(path: str, flags: int) -> int:
    descriptor = os.open(path, flags, 0o600)
    # A file that was there already keeps its mode. A device's is not ours to change.
    if os.name == "posix" and stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.chmod(descriptor, 0o600)
    return descriptor


def open_chosen(places: Places, typed: str) -> BinaryIO:
    """The file that `--out` names."""
    path = os.path.abspath(os.path.expanduser(typed))
    if contains(folder_key(places.bus), folder_key(os.path.dirname(os.path.realpath(path)))):
        raise CollabError(_("{file} is among collabd's own files. Choose another folder.", file=path))
    try:
        return open(path, "wb", opener=_private)
    except OSError as error:
        raise CollabError(_("{file} cannot be written: {error}", file=path, error=error.strerror)) from None


def swap_in(path: str, spare: str, parts: Iterable[bytes], at: float) -> None:
    """Write `spare`, and put it in the place of `path`, dated `at`."""
    with open(spare, "wb", opener=_private) as file:
        file.writelines(parts)
    try:
        os.replace(spare, path)
    except PermissionError:
        # On Windows a file that someone has open cannot be replaced, but can usually be written.
        with open(spare, "rb") as new, open(path, "wb", opener=_private) as old:
            old.writelines(new)
    os.utime(path, (at, at))
