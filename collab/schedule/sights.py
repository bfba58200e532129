"""What a watch sees, and how that differs from what it saw before."""

from __future__ import annotations

import difflib
import hashlib
import itertools
import os
import stat
from collections.abc import Iterator

from collab.errors import Unreadable
from collab.folders import contains
from collab.host.environment import without_password
from collab.i18n import Phrase, _

MAX_CHANGE_CHARS = 4000
_KEPT_BYTES = 256 * 1024
_MAX_FILE_BYTES = 256 * 1024 * 1024
_MAX_ENTRIES = 20_000
# difflib can take quadratic time.
_MAX_COMPARED_LINES = 2000
_SKIPPED_FOLDERS = (".git", "node_modules", "__pycache__", ".venv")


class Sight:
    """The end of a stream as text, and a checksum of the whole where that is not all of it."""

    def __init__(self) -> None:
        self._hash, self._kept, self._size = hashlib.sha256(), bytearray(), 0

    def take(self, chunk: bytes) -> None:
        self._hash.update(chunk)
        self._size += len(chunk)
        self._kept += chunk
        del self._kept[:-_KEPT_BYTES]

    def text(self) -> str:
        text = "" if 0 in self._kept else self._kept.decode(errors="backslashreplace")
        if self._size > _KEPT_BYTES or 0 in self._kept:
            text = f"[{self._size} B, sha256 {self._hash.hexdigest()[:16]}]\n" + text.partition("\n")[2]
        return without_password(text)


def is_inside(path: str, workspace: str) -> bool:
    folder, file = (os.path.normcase(os.path.realpath(one)).replace(os.sep, "/") for one in (workspace, path))
    return bool(workspace) and contains(folder, file)


def look_at(path: str) -> str:
    """A file's content, or the name, size and time of each file under a folder."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return _listing(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_FILE_BYTES:
            raise Unreadable(Phrase("{file} is not an ordinary file of at most 256 MiB", file=path))
        sight = Sight()
        with open(path, "rb") as file:
            while chunk := file.read(1024 * 1024):
                sight.take(chunk)
        return sight.text()
    except OSError as error:
        raise Unreadable(
            Phrase("{file} cannot be read: {error}", file=path, error=str(error.strerror))
        ) from None


def _listing(root: str) -> str:
    lines = sorted(itertools.islice(_entries(root, ""), _MAX_ENTRIES + 1))
    if len(lines) > _MAX_ENTRIES:
        raise Unreadable(Phrase("{file} holds over {count} files", file=root, count=_MAX_ENTRIES))
    return "\n".join(lines).encode(errors="backslashreplace").decode()


def _entries(folder: str, prefix: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                if not entry.is_dir(follow_symlinks=False):
                    status = os.lstat(entry.path)
                    yield f"{prefix}{entry.name}  {status.st_size} B  @{status.st_mtime:.3f}"
                elif entry.name not in _SKIPPED_FOLDERS:
                    yield from _entries(entry.path, f"{prefix}{entry.name}/")
            except FileNotFoundError:
                continue


def difference(before: str, after: str) -> str:
    """Lines with `-` have gone and lines with `+` are new."""
    old, new = before.splitlines(), after.splitlines()
    if max(len(old), len(new)) <= _MAX_COMPARED_LINES:
        lines = list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:]
    else:
        had, has = set(old), set(new)
        lines = [f"+{line}" for line in new if line not in had] + [
            f"-{line}" for line in old if line not in has
        ]
    if len(lines) == 3 and len(lines[1]) > MAX_CHANGE_CHARS // 2:
        lines[1:] = _around_first_change(lines[1], lines[2])
    text = "\n".join(lines) or _("Only the order or the endings of lines differ.")
    if len(text) > MAX_CHANGE_CHARS:
        text = (
            text[:MAX_CHANGE_CHARS]
            + "\n"
            + _("[{count} more characters]", count=len(text) - MAX_CHANGE_CHARS)
        )
    return text


def _around_first_change(old: str, new: str) -> list[str]:
    """For a source that is one long line, as JSON often is."""
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if at and one != other)
    start = max(1, next(differing, min(len(old), len(new))) - 200)
    return [f"{line[0]}…{line[start : start + MAX_CHANGE_CHARS // 3]}…" for line in (old, new)]
