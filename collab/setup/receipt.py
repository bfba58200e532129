"""What `install` found and wrote, so that it can be repeated and undone."""

from __future__ import annotations

from pathlib import Path

import msgspec

from collab.layout import Layout
from collab.places import Places


class Receipt(msgspec.Struct):
    home: str
    # Of settings.json: whether we made it, what it held if that was only space, its empty containers,
    # and whether it let the sandbox write the bus already.
    made_settings: bool = False
    blank_settings: str | None = None
    blanks: dict[str, str] = {}
    was_writable: bool = False
    # Of the skill folder, by relative path: the digest of what we wrote, and where we put what was there.
    written: dict[str, str] = {}
    set_aside: dict[str, str] = {}

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="sorted")) + b"\n"


def read(file: Path) -> Receipt | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Receipt)
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return None


def of(places: Places) -> Receipt:
    """Without one, our entries are still known by their text, and no skill file counts as ours."""
    return read(Path(Layout(places).receipt)) or Receipt(places.home)


def other_homes(places: Places) -> list[str]:
    own = Path(Layout(places).receipt)
    files = sorted(file for file in own.parent.parent.glob(f"*/{own.name}") if file != own)
    return [receipt.home for receipt in map(read, files) if receipt]
