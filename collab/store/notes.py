"""The notes that a main leaves for its successor."""

from __future__ import annotations

from collab.store import Store


def save(db: Store, team: str, session: str | None, text: str, now: float) -> None:
    db.execute("INSERT OR REPLACE INTO handover_notes VALUES (?, ?, ?, ?)", (team, session, text, now))


def load(db: Store, team: str) -> tuple[str, float] | None:
    row = db.execute("SELECT text, at FROM handover_notes WHERE team = ?", (team,)).fetchone()
    return (row[0], row[1]) if row else None
