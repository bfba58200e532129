"""What a watch sees."""

from __future__ import annotations

import hashlib
import itertools
import os
import re
import stat
from collections.abc import Iterator

from collab.errors import Unreadable, cannot_read
from collab.folders import contains
from collab.i18n import Phrase
from collab.schedule.decoding import Decoder

_KEPT_BYTES = 256 * 1024
_MAX_FILE_BYTES = 256 * 1024 * 1024
_MAX_ENTRIES = 20_000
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

    def text(self, decoder: Decoder) -> str:
        text = decoder.text(self._kept)
        if self._size <= _KEPT_BYTES and "\0" not in text:
            return text
        whole_lines = "" if "\0" in text else text.partition("\n")[2]
        return f"[{self._size} B, sha256 {self._hash.hexdigest()[:16]}]\n{whole_lines}"


def cut_size(sight: str) -> int | None:
    """The size of its source, if the sight is a checksum's line and only the end of the text."""
    found = re.match(r"\[(\d+) B, sha256 [0-9a-f]{16}\]\n", sight)
    return int(found[1]) if found else None


def is_inside(path: str, workspace: str) -> bool:
    folder, file = (os.path.normcase(os.path.realpath(one)).replace(os.sep, "/") for one in (workspace, path))
    return bool(workspace) and contains(folder, file)


def look_at(path: str, decoder: Decoder) -> str:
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
        return sight.text(decoder)
    except OSError as error:
        raise cannot_read(path, error) from None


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
