"""When each session's waiter started, and when it was last called."""

from __future__ import annotations

from collab.store import Store


def start(db: Store, session: str, now: float) -> None:
    db.execute(
        "INSERT INTO waiters VALUES (?1, ?2, 0) ON CONFLICT DO UPDATE SET started_at = ?2", (session, now)
    )


def call(db: Store, session: str, now: float) -> None:
    db.execute(
        "INSERT INTO waiters VALUES (?1, 0, ?2) ON CONFLICT DO UPDATE SET called_at = ?2", (session, now)
    )


def times(db: Store, session: str) -> tuple[float, float]:
    """When the session's latest waiter started, and when one was last called."""
    row = db.execute("SELECT started_at, called_at FROM waiters WHERE session = ?", (session,)).fetchone()
    return (row[0], row[1]) if row else (0, 0)


def called_at(db: Store, session: str) -> float:
    return times(db, session)[1]
