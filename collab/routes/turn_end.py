"""The turn-end route: the list that tells a Stop hook to stay and ask for mail."""

from __future__ import annotations

from collections.abc import Iterable

from collab.files import private
from collab.places import Places


def expected(places: Places) -> list[str]:
    try:
        with open(places.turn_end, encoding="utf-8", errors="replace") as file:
            return file.read().split()
    except FileNotFoundError:
        return []


def expect(places: Places, sessions: Iterable[str]) -> None:
    wanted, current = sorted(set(sessions)), expected(places)
    if wanted != current:
        # Not emptied first, since a hook may read it at any moment.
        with open(places.turn_end, "r+b" if current else "wb", opener=private) as file:
            file.write(f"{' '.join(wanted)}\n".encode() if wanted else b"")
            file.truncate()
