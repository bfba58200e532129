"""Requests for new sessions."""

from __future__ import annotations

from msgspec.structs import astuple

from collab.model.roles import Dispatch
from collab.store import Store


def load(db: Store) -> list[Dispatch]:
    return [Dispatch(*row) for row in db.execute("SELECT * FROM dispatches")]


def save(db: Store, dispatch: Dispatch) -> None:
    db.execute("INSERT OR REPLACE INTO dispatches VALUES (?, ?, ?, ?, ?)", astuple(dispatch))


def drop(db: Store, dispatch: Dispatch) -> None:
    db.execute("DELETE FROM dispatches WHERE team = ? AND role = ?", (dispatch.team, dispatch.role))


def fulfil(db: Store, dispatch: Dispatch, session: str) -> bool:
    """False if a session has come already, or the role has been dispatched again."""
    done = db.execute(
        "UPDATE dispatches SET session = ? WHERE team = ? AND role = ? AND starts_at = ? AND session IS NULL",
        (session, dispatch.team, dispatch.role, dispatch.starts_at),
    )
    return bool(done.rowcount)
