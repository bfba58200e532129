"""An earlier size of each watched file, from which its growth is worked out."""

from __future__ import annotations

import msgspec

from collab.store import Store


class Growth(msgspec.Struct, frozen=True):
    size: int
    at: float
    rate: float


def load(db: Store) -> dict[str, Growth]:
    return {path: Growth(*rest) for path, *rest in db.execute("SELECT * FROM sizes")}


def save(db: Store, current: dict[str, Growth]) -> None:
    db.execute("DELETE FROM sizes")
    rows = [(path, growth.size, growth.at, growth.rate) for path, growth in current.items()]
    db.executemany("INSERT INTO sizes VALUES (?, ?, ?, ?)", rows)
