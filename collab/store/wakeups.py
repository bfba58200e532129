"""Reserving a batch for one session, and counting the turns that this costs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from collab.mail import Message, Origin, Route, State
from collab.store import Store, messages


class Spent(NamedTuple):
    wakeups: int = 0
    by_timers: int = 0


def reserve(
    db: Store, batch: Sequence[Message], *, team: str, session: str, pid: int, route: Route, now: float
) -> list[Message]:
    """Move a whole batch from `queued` to `posted`, or none of it. Only the caller that gets it may send."""
    with db:
        current = messages.reread(db, batch)
        if {(m.seq, m.state, m.changed_at) for m in current} != {
            (m.seq, m.state, m.changed_at) for m in batch
        }:
            return []
        for message in batch:
            messages.update(
                db, message, now, State.POSTED, session=session, pid=pid, route=route, not_before=0
            )
        timer = all(message.sender.origin is Origin.TIMER or message.quiet for message in batch)
        db.execute("INSERT INTO wakeups VALUES (?, ?, ?, ?, ?)", (now, team, session, route, timer))
        posted = {message.seq: message for message in messages.reread(db, batch)}
        return [posted[message.seq] for message in batch]


def refund(db: Store, session: str, reserved_at: float) -> None:
    db.execute("DELETE FROM wakeups WHERE at = ? AND session = ?", (reserved_at, session))


def spent_since(db: Store, since: float) -> dict[str, Spent]:
    rows = db.execute("SELECT team, count(*), sum(timer) FROM wakeups WHERE at > ? GROUP BY team", (since,))
    return {team: Spent(total, by_timers) for team, total, by_timers in rows}


def start_waiter(db: Store, session: str, now: float) -> None:
    db.execute(
        "INSERT INTO waiters VALUES (?1, ?2, 0) ON CONFLICT DO UPDATE SET started_at = ?2", (session, now)
    )


def call_waiter(db: Store, session: str, now: float) -> None:
    db.execute(
        "INSERT INTO waiters VALUES (?1, 0, ?2) ON CONFLICT DO UPDATE SET called_at = ?2", (session, now)
    )


def waiter_times(db: Store, session: str) -> tuple[float, float]:
    """When the session's latest waiter started, and when one was last called."""
    row = db.execute("SELECT started_at, called_at FROM waiters WHERE session = ?", (session,)).fetchone()
    return (row[0], row[1]) if row else (0, 0)


def waiter_called_at(db: Store, session: str) -> float:
    return waiter_times(db, session)[1]
