"""What `doctor` asks of the store."""

from __future__ import annotations

from collab.store import FORMAT_VERSION, Store


def try_write(db: Store) -> None:
    """A real commit that changes no data."""
    with db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def any_session_named(db: Store) -> bool:
    return bool(db.execute("SELECT 1 FROM signals").fetchone())


def mail_counts(db: Store) -> dict[str, int]:
    return dict(db.execute("SELECT state, count(*) FROM messages GROUP BY state"))


def faults(db: Store) -> list[str]:
    return [line for (line,) in db.execute("PRAGMA quick_check") if line != "ok"]
