"""Advisory leases on files."""

from __future__ import annotations

from collections import namedtuple

from collab.store import Store


class Lease(namedtuple("Lease", "team pattern holder expires_at")):
    team: str
    pattern: str
    holder: str
    expires_at: float


def current(db: Store, team: str, now: float) -> list[Lease]:
    rows = db.execute("SELECT * FROM leases WHERE team = ? AND expires_at > ? ORDER BY pattern", (team, now))
    return [Lease(*row) for row in rows]


def save(db: Store, lease: Lease) -> None:
    db.execute("INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?)", lease)


def drop(db: Store, lease: Lease) -> None:
    db.execute("DELETE FROM leases WHERE team = ? AND pattern = ?", (lease.team, lease.pattern))
