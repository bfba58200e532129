"""The turn-end route: the list that tells a Stop hook to stay and ask for mail."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

from collab.files import private
from collab.places import Places


def expect(places: Places, sessions: Iterable[str]) -> None:
    line = " ".join(sorted(set(sessions)))
    wanted, current = f"{line}\n".encode() if line else b"", b""
    with contextlib.suppress(FileNotFoundError), open(places.turn_end, "rb") as file:
        current = file.read()
    if wanted != current:
        # Not emptied first, since a hook may read it at any moment.
        with open(places.turn_end, "r+b" if current else "wb", opener=private) as out:
            out.write(wanted)
            out.truncate()
