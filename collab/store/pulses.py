"""Which teams may pulse, and what pulses have cost."""

from __future__ import annotations

from collab.store import Store


def stop(db: Store, team: str, now: float) -> None:
    """End the team's pulses, and refuse new ones until `allow`."""
    db.execute("INSERT OR IGNORE INTO pulse_stops VALUES (?, ?)", (team, now))


def allow(db: Store, team: str) -> None:
    if db.execute("DELETE FROM pulse_stops WHERE team = ?", (team,)).rowcount:
        db.execute("DELETE FROM pulse_refusals WHERE team = ?", (team,))


def is_stopped(db: Store, team: str) -> bool:
    return bool(db.execute("SELECT 1 FROM pulse_stops WHERE team = ?", (team,)).fetchone())


def refuse(db: Store, team: str, session: str, now: float) -> bool:
    """True the first time since the session's last pulse that was allowed."""
    with db:
        first = not db.execute("DELETE FROM pulse_refusals WHERE session = ?", (session,)).rowcount
        db.execute("INSERT INTO pulse_refusals VALUES (?, ?, ?)", (session, team, now))
    return first


def charge(db: Store, team: str, session: str, now: float) -> None:
    db.execute("DELETE FROM pulse_refusals WHERE session = ?", (session,))
    db.execute("INSERT INTO wakeups VALUES (?, ?, ?, 'pulse', 1)", (now, team, session))


def refused_teams(db: Store, since: float) -> list[str]:
    return [team for (team,) in db.execute("SELECT DISTINCT team FROM pulse_refusals WHERE at > ?", (since,))]
