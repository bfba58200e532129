"""What became of each inbox item on each channel."""

from __future__ import annotations

from collab.model.alerts import Filed, Level
from collab.model.notifications import Notification, NotificationState
from collab.store import Store, alerts


def record(db: Store, item: Filed, channel: str, outcome: NotificationState, now: float) -> None:
    db.execute(
        """INSERT INTO pushes VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1)
        ON CONFLICT DO UPDATE SET outcome = ?5, at = ?6, attempts = attempts + (?5 = 'trying')""",
        (item.serial, channel, item.alert.id, item.alert.level, outcome, now),
    )


def move_to_digest(db: Store, item: Filed, now: float) -> None:
    with db:
        record(db, item, "", NotificationState.DIGEST, now)
        db.execute("UPDATE alerts SET level = ? WHERE serial = ?", (Level.DIGEST, item.serial))


def any_pressing(db: Store) -> bool:
    where = "cleared_at IS NULL AND NOT dismissed AND level IN ('alert', 'notify')"
    return bool(db.execute(f"SELECT 1 FROM alerts INDEXED BY one_alert_per_cause WHERE {where}").fetchone())


def current(db: Store, since: float) -> list[Notification]:
    """Those of open items, and all since then."""
    rows = db.execute(
        """SELECT * FROM pushes WHERE at >= ? UNION SELECT * FROM pushes WHERE serial IN (
            SELECT serial FROM alerts INDEXED BY one_alert_per_cause WHERE cleared_at IS NULL)""",
        (since,),
    )
    return [
        Notification(serial, channel, item, Level(level), NotificationState(outcome), at, attempts)
        for serial, channel, item, level, outcome, at, attempts in rows
    ]


def digest_since(db: Store, since: float) -> list[Filed]:
    """Every item for the digest: minor findings, first looks, and what the quota or quiet hours held back."""
    return alerts.select(db, "WHERE level = 'digest' AND raised_at >= ? ORDER BY serial", since)
