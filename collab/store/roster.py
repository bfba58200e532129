"""The last tick's view of who holds each role."""

from __future__ import annotations

from collections import namedtuple

from collab.store import Store


class Seat(namedtuple("Seat", "team team_name role name session pid")):
    """`pid` is the holder's engine process, or None if the holder was not open."""

    team: str
    team_name: str
    role: str
    name: str
    session: str | None
    pid: int | None


def load(db: Store) -> list[Seat]:
    return [Seat(*row) for row in db.execute("SELECT * FROM roster ORDER BY rowid")]


def save(db: Store, seats: list[Seat]) -> None:
    if seats != load(db):
        with db:
            db.execute("DELETE FROM roster")
            db.executemany("INSERT INTO roster VALUES (?, ?, ?, ?, ?, ?)", seats)


def is_member(db: Store, session: str) -> bool:
    return bool(db.execute("SELECT 1 FROM roster WHERE session = ?", (session,)).fetchone())


def knows(db: Store, session: str) -> bool:
    """Whether a hook has named the session, or a tick has read its transcript."""
    query = "SELECT 1 FROM signals WHERE session = ?1 UNION ALL SELECT 1 FROM readings WHERE session = ?1"
    return bool(db.execute(query, (session,)).fetchone())


def read_up_to(db: Store, session: str) -> int:
    """How many bytes of the session's transcript that view took in."""
    row = db.execute("SELECT offset FROM readings WHERE session = ?", (session,)).fetchone()
    return int(row[0]) if row else 0
