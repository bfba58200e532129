"""Who has been main."""

from __future__ import annotations

from msgspec.structs import astuple

from collab.model.roles import Succession
from collab.store import Store


def add(db: Store, succession: Succession) -> None:
    db.execute("INSERT INTO mains VALUES (?, ?, ?, ?, ?, ?)", astuple(succession))


def latest(db: Store) -> dict[str, Succession]:
    rows = db.execute("SELECT * FROM mains WHERE rowid IN (SELECT max(rowid) FROM mains GROUP BY team)")
    return {row[0]: Succession(*row) for row in rows}


def load(db: Store, since: float = 0) -> list[Succession]:
    return [
        Succession(*row) for row in db.execute("SELECT * FROM mains WHERE at >= ? ORDER BY rowid", (since,))
    ]
