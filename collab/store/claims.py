"""When titles became claims, and who has been main."""

from __future__ import annotations

from typing import NamedTuple

from collab.store import Store


class Claim(NamedTuple):
    role: str
    at: float
    set_aside: bool = False


class Succession(NamedTuple):
    team: str
    session: str
    title: str
    source: str
    previous: str | None
    at: float


def load(db: Store) -> dict[str, Claim]:
    return {
        session: Claim(role, at, bool(aside))
        for session, role, at, aside in db.execute("SELECT * FROM claims")
    }


def save(db: Store, session: str, claim: Claim) -> None:
    # A tick that looked before `role set` must not bring back the claim that it set aside.
    db.execute(
        """INSERT INTO claims VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET role = ?2, at = ?3,
            set_aside = ?4 OR (set_aside AND role = ?2 AND at = ?3)""",
        (session, *claim),
    )


def add_succession(db: Store, succession: Succession) -> None:
    db.execute("INSERT INTO mains VALUES (?, ?, ?, ?, ?, ?)", succession)


def latest_successions(db: Store) -> dict[str, Succession]:
    rows = db.execute("SELECT * FROM mains WHERE rowid IN (SELECT max(rowid) FROM mains GROUP BY team)")
    return {row[0]: Succession(*row) for row in rows}


def successions(db: Store, since: float = 0) -> list[Succession]:
    return [
        Succession(*row) for row in db.execute("SELECT * FROM mains WHERE at >= ? ORDER BY rowid", (since,))
    ]
