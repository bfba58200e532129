"""How far each transcript has been read, so that a tick reads only what is new."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec

from collab.host.reading import Reading
from collab.store import Store


class Cached(msgspec.Struct, frozen=True):
    stamp: str
    marked: bool
    # Kept from the first sight, because a git worktree may be removed later.
    folder: str
    reading: Reading


def index(db: Store) -> tuple[dict[str, str], set[str]]:
    """The stamp of every transcript at its last reading, and which of them have a marked title."""
    rows = db.execute("SELECT session, stamp, marked FROM readings").fetchall()
    return {row[0]: row[1] for row in rows}, {row[0] for row in rows if row[2]}


def load(db: Store, session: str) -> Cached | None:
    row = db.execute(
        "SELECT stamp, marked, folder, reading FROM readings WHERE session = ?", (session,)
    ).fetchone()
    return Cached(row[0], bool(row[1]), row[2], msgspec.msgpack.decode(row[3], type=Reading)) if row else None


def any_in(db: Store, folder: str) -> bool:
    return bool(db.execute("SELECT 1 FROM readings WHERE folder = ?", (folder,)).fetchone())


def save(db: Store, session: str, cached: Cached) -> None:
    values = (cached.stamp, cached.marked, cached.folder, cached.reading.offset)
    db.execute(
        "INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?)",
        (session, *values, msgspec.msgpack.encode(cached.reading)),
    )


def forget(db: Store, sessions: Iterable[str]) -> None:
    db.executemany("DELETE FROM readings WHERE session = ?", [(session,) for session in sessions])
