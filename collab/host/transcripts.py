"""Finding transcripts, and reading only what is new in them."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from collab.host import records
from collab.host.reading import Reading

# Old desktops put a suffix after the id.
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A longer line is a tool's output or an image, and is passed over to keep memory bounded.
_MAX_LINE_BYTES = 8 * 1024 * 1024
# Further than this from the end, only titles and our own mail matter.
_TAIL_BYTES = 1024 * 1024
_SEAL_BYTES = 256


class Transcript(msgspec.Struct, frozen=True, gc=False):
    path: str
    size: int
    written_at: float

    @property
    def stamp(self) -> str:
        return f"{self.size}@{int(self.written_at * 1e6)}"


def find_all(home: str) -> dict[str, Transcript]:
    found: dict[str, Transcript] = {}
    for project in _entries(os.path.join(home, "projects")):
        for file in _entries(project.path):
            if not file.name.endswith(".jsonl"):
                continue
            session = file.name[:-6]
            if len(session) > 36 and re.match(_UUID, session):
                session = session[:36]
            try:
                # Not file.stat(): on Windows the folder's copy of a size lags while the file is open.
                stat = os.stat(file.path)
            except FileNotFoundError:
                continue
            if session not in found or stat.st_mtime > found[session].written_at:
                found[session] = Transcript(file.path, stat.st_size, stat.st_mtime)
    return found


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (FileNotFoundError, NotADirectoryError):
        return []


def read_on(transcript: Transcript, earlier: Reading | None) -> Reading:
    """Carry a reading forward to the last whole line. If the file has been replaced, start again."""
    with open(transcript.path, "rb") as file:
        reading = msgspec.msgpack.decode(msgspec.msgpack.encode(earlier or Reading()), type=Reading)
        if _seal(file, reading.offset) != reading.seal:
            reading = Reading(receipts=reading.receipts)
        file.seek(reading.offset)
        attentive = reading.awaits_turn() or not reading.cwd
        for line, reading.offset in _lines(file):
            near_end = transcript.size - reading.offset < _TAIL_BYTES
            if line.strip() and (near_end or attentive or b'-title"' in line or b"[collabd " in line):
                reading.take(records.decode(line), line)
                attentive = not near_end and (reading.awaits_turn() or not reading.cwd)
        reading.seal = _seal(file, reading.offset)
    return reading


def _lines(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    offset, overlong = file.tell(), False
    while chunk := file.readline(_MAX_LINE_BYTES):
        offset += len(chunk)
        whole = chunk.endswith(b"\n")
        if whole:
            yield b"" if overlong else chunk, offset
        elif len(chunk) < _MAX_LINE_BYTES:
            return
        overlong = not whole


def _seal(file: BinaryIO, offset: int) -> int:
    start = max(0, offset - _SEAL_BYTES)
    file.seek(start)
    return zlib.crc32(file.read(offset - start))
