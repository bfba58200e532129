"""A command's output on disk: its start and its end, however much lies between."""

from __future__ import annotations

import os
from collections.abc import Collection

from collab.files import private
from collab.host.credentials import without_password
from collab.i18n import _
from collab.places import Places
from collab.schedule.decoding import Decoder

HEAD_BYTES = TAIL_BYTES = 512 * 1024
# The files are written again in turn, since deleting is not safe on the desktop.
_FILES = 200
_TAIL_LINES, _TAIL_CHARS = 20, 1200


def path_for(places: Places, run_id: int, busy: Collection[int]) -> str:
    """`busy` holds the runs that are still writing, one of which may be a whole round older."""
    taken = any(other != run_id and other % _FILES == run_id % _FILES for other in busy)
    return os.path.join(places.bus, "runs", f"{run_id if taken else run_id % _FILES}.log")


class Log:
    def __init__(self, path: str, heading: str, decoder: Decoder) -> None:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        self._file = open(path, "wb", opener=private)  # noqa: SIM115
        self._heading = without_password(decoder.home, heading)
        self._decoder = decoder
        self._kept, self._saved = bytearray(), -1
        self.size = 0

    def take(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._kept += chunk
        if len(self._kept) > HEAD_BYTES + 4 * TAIL_BYTES:
            del self._kept[HEAD_BYTES:-TAIL_BYTES]

    def _content(self) -> str:
        kept, text = bytes(self._kept), self._decoder.text
        if (cut := self.size - HEAD_BYTES - TAIL_BYTES) <= 0:
            return text(kept)
        gap = _("[{count} bytes are left out]", count=cut)
        return "\n".join([text(kept[:HEAD_BYTES]), gap, text(kept[-TAIL_BYTES:])])

    def tail(self) -> str:
        lines = self._content()[-2 * _TAIL_CHARS :].splitlines()
        return "\n".join(lines[-_TAIL_LINES:])[-_TAIL_CHARS:]

    def save(self) -> None:
        if self._saved != self.size:
            self._saved = self.size
            self._file.seek(0)
            self._file.write(f"{self._heading}\n{self._content()}".encode(errors="replace"))
            self._file.truncate()
            self._file.flush()

    def close(self) -> None:
        with self._file:
            self.save()
