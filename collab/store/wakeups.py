"""Reserving a batch for one session, and counting the turns that this costs."""

from __future__ import annotations

from collections.abc import Sequence

from collab.model.brakes import Exchange, Spent, by_timers_alone
from collab.model.mail import Message, Route, State
from collab.store import Store, messages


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
        timer = by_timers_alone(batch)
        db.execute("INSERT INTO wakeups VALUES (?, ?, ?, ?, ?)", (now, team, session, route, timer))
        posted = {message.seq: message for message in messages.reread(db, batch)}
        return [posted[message.seq] for message in batch]


def refund(db: Store, session: str, reserved_at: float) -> None:
    db.execute("DELETE FROM wakeups WHERE at = ? AND session = ?", (reserved_at, session))


def traffic(db: Store, count: int) -> list[Exchange]:
    """Among the newest messages, oldest first."""
    rows = db.execute(
        """SELECT sender_session, session, created_at, changed_at
        FROM (SELECT * FROM messages ORDER BY seq DESC LIMIT ?) WHERE state != 'queued' ORDER BY seq""",
        (count,),
    )
    return [Exchange(*row) for row in rows]


def spent_since(db: Store, since: float) -> dict[str, Spent]:
    rows = db.execute("SELECT team, count(*), sum(timer) FROM wakeups WHERE at > ? GROUP BY team", (since,))
    return {team: Spent(total, by_timers) for team, total, by_timers in rows}
