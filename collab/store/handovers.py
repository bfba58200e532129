"""Requests for new sessions, and the notes that a main leaves for its successor."""

from __future__ import annotations

from collab.store import Store
from collab.teamwork.tasks import Dispatch


def dispatches(db: Store) -> list[Dispatch]:
    return [Dispatch(*row) for row in db.execute("SELECT * FROM dispatches")]


def save_dispatch(db: Store, dispatch: Dispatch) -> None:
    db.execute("INSERT OR REPLACE INTO dispatches VALUES (?, ?, ?, ?, ?)", dispatch)


def drop_dispatch(db: Store, dispatch: Dispatch) -> None:
    db.execute("DELETE FROM dispatches WHERE team = ? AND role = ?", (dispatch.team, dispatch.role))


def fulfil(db: Store, dispatch: Dispatch, session: str) -> bool:
    """False if a session has come already, or the role has been dispatched again."""
    done = db.execute(
        "UPDATE dispatches SET session = ? WHERE team = ? AND role = ? AND starts_at = ? AND session IS NULL",
        (session, dispatch.team, dispatch.role, dispatch.starts_at),
    )
    return bool(done.rowcount)


def save_notes(db: Store, team: str, session: str | None, text: str, now: float) -> None:
    db.execute("INSERT OR REPLACE INTO handover_notes VALUES (?, ?, ?, ?)", (team, session, text, now))


def notes(db: Store, team: str) -> tuple[str, float] | None:
    row = db.execute("SELECT text, at FROM handover_notes WHERE team = ?", (team,)).fetchone()
    return (row[0], row[1]) if row else None
