"""A command's output on disk: its start and its end, however much lies between."""

from __future__ import annotations

import os
from collections.abc import Collection

from collab.host.environment import password, without_password
from collab.i18n import _
from collab.places import Places

HEAD_BYTES = TAIL_BYTES = 512 * 1024
# The files are written again in turn, since deleting is not safe on the desktop.
_FILES = 200
_TAIL_LINES, _TAIL_CHARS = 20, 1200


def path_for(places: Places, run_id: int, busy: Collection[int]) -> str:
    """`busy` holds the runs that are still writing, one of which may be a whole round older."""
    taken = any(other != run_id and other % _FILES == run_id % _FILES for other in busy)
    return os.path.join(places.bus, "runs", f"{run_id if taken else run_id % _FILES}.log")


class Log:
    def __init__(self, path: str, heading: str) -> None:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        self._file = open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
        self._heading = f"{without_password(heading)}\n".encode(errors="replace")
        self._kept, self._saved = bytearray(), -1
        self.size = 0

    def take(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._kept += chunk
        if len(self._kept) > HEAD_BYTES + 4 * TAIL_BYTES:
            del self._kept[HEAD_BYTES:-TAIL_BYTES]

    def content(self) -> bytes:
        kept = bytes(self._kept)
        if (cut := self.size - HEAD_BYTES - TAIL_BYTES) > 0:
            gap = _("[{count} bytes are left out]", count=cut)
            kept = b"\n".join([kept[:HEAD_BYTES], gap.encode(), kept[-TAIL_BYTES:]])
        secret = password() or ""
        return kept.replace(secret.encode(), without_password(secret).encode()) if secret else kept

    def tail(self) -> str:
        lines = self.content()[-4 * _TAIL_CHARS :].decode(errors="replace").splitlines()
        return "\n".join(lines[-_TAIL_LINES:])[-_TAIL_CHARS:]

    def save(self) -> None:
        if self._saved != self.size:
            self._saved = self.size
            self._file.seek(0)
            self._file.write(self._heading + self.content())
            self._file.truncate()
            self._file.flush()

    def close(self) -> None:
        with self._file:
            self.save()
