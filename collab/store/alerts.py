"""The person's inbox."""

from __future__ import annotations

from typing import Any

from collab.model.alerts import Alert, Filed, Level
from collab.store import Store, named_rows
from collab.store.phrases import pack, unpack


def add(db: Store, alert: Alert, now: float) -> None:
    """File an alert, unless one with the same kind and cause is open."""
    db.execute(
        """INSERT INTO alerts (kind, cause, level, team, session, text, standing, raised_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
        (
            alert.kind,
            alert.cause,
            alert.level,
            alert.team,
            alert.session,
            pack(alert.text),
            alert.standing,
            now,
        ),
    )


def clear(db: Store, kind: str, cause: str, now: float) -> None:
    db.execute(
        "UPDATE alerts SET cleared_at = ? WHERE kind = ? AND cause = ? AND cleared_at IS NULL",
        (now, kind, cause),
    )


def dismiss(db: Store, alert: Alert, now: float) -> None:
    """A standing alert stays on file, hidden, so that its cause does not raise it again."""
    with db:
        add(db, alert, now)
        db.execute(
            """UPDATE alerts SET dismissed = 1, cleared_at = iif(standing, NULL, ?)
            WHERE kind = ? AND cause = ? AND cleared_at IS NULL""",
            (now, alert.kind, alert.cause),
        )


def select(db: Store, clauses: str, *values: object) -> list[Filed]:
    return list(map(_filed, named_rows(db, f"SELECT * FROM alerts {clauses}", values)))


def _filed(row: dict[str, Any]) -> Filed:
    alert = Alert(
        **{name: row[name] for name in ("kind", "cause", "team", "session")},
        level=Level(row["level"]),
        text=unpack(row["text"]),
        standing=bool(row["standing"]),
    )
    return Filed(row["serial"], alert, row["raised_at"], bool(row["dismissed"]), row["cleared_at"])


def open_alerts(db: Store) -> list[Filed]:
    rows = select(db, "INDEXED BY one_alert_per_cause WHERE cleared_at IS NULL")
    return sorted(rows, key=lambda filed: filed.serial)


def raised_since(db: Store, since: float) -> list[Filed]:
    return select(db, "WHERE raised_at >= ? ORDER BY serial", since)
