"""Dropping old history, a batch at a time. Open work, and whatever it rests on, stays."""

from __future__ import annotations

from collections.abc import Iterator

from collab.store import Store, facts
from collab.store.facts import Fact

# A batch holds the store for about as long as a few `send`s do.
BATCH_ROWS, _BATCH_CHARS = 200, 2_000_000

_LIVE_NAMES = """
    WITH unfinished AS (SELECT id, thread, reply_to FROM messages INDEXED BY open_messages WHERE open)
    SELECT id FROM unfinished
    UNION ALL SELECT thread FROM unfinished
    UNION ALL SELECT reply_to FROM unfinished
    UNION ALL SELECT 't' || number FROM tasks WHERE state NOT IN ('accepted', 'cancelled')
    UNION ALL SELECT message FROM runs WHERE ended_at IS NULL
    UNION ALL SELECT key FROM runs WHERE ended_at IS NULL
    UNION ALL SELECT cause FROM alerts WHERE cleared_at IS NULL
    UNION ALL SELECT session FROM roster
    UNION ALL SELECT starts_at FROM dispatches WHERE session IS NULL"""

_OLD_ROWS = {
    "tasks": """state IN ('accepted', 'cancelled') AND changed_at < :before AND NOT EXISTS (
        SELECT 1 FROM needs JOIN tasks AS later ON later.number = task
        WHERE need = tasks.number AND later.state NOT IN ('accepted', 'cancelled'))""",
    "mains": "at < :before AND rowid NOT IN (SELECT max(rowid) FROM mains GROUP BY team)",
    "alerts": "cleared_at < :before",
    "wakeups": "at < :before",
    "leases": "expires_at < :now",
}


def last_pruned(db: Store) -> float | None:
    """For a store that has never been pruned, when its history began. None if it has none."""
    first = """SELECT min(at) FROM (
        SELECT created_at AS at FROM messages WHERE seq = (SELECT min(seq) FROM messages)
        UNION ALL SELECT min(at) FROM mains UNION ALL SELECT min(slot) FROM runs)"""
    at: float | None = facts.get(db, Fact.PRUNED_AT) or db.execute(first).fetchone()[0]
    return at


def prune_batch(db: Store, before: float, now: float) -> None:
    """The day's pruning is recorded as done by the batch that finds nothing left over."""
    with db:
        if _prune_messages(db, before) and _prune_rows(db, before, now):
            _prune_schedule(db, before)
            facts.put(db, Fact.PRUNED_AT, now)


def _prune_messages(db: Store, before: float) -> bool:
    """True if that was all of them."""
    batch, chars, whole = [], 0, True
    for seq, length in _old_messages(db, before):
        batch.append((seq,))
        chars += length
        if len(batch) == BATCH_ROWS or chars >= _BATCH_CHARS:
            whole = False
            break
    db.executemany("DELETE FROM messages WHERE seq = ?", batch)
    return whole


def _old_messages(db: Store, before: float) -> Iterator[tuple[int, int]]:
    live = {str(name) for (name,) in db.execute(_LIVE_NAMES) if name}
    rows = db.execute(
        """SELECT seq, length, origin = 'collabd' AND key IS NOT NULL, key, id, thread, reply_to FROM messages
        WHERE NOT open AND state IN ('handled', 'answered', 'dead') AND changed_at < ?""",
        (before,),
    )
    for seq, length, own, key, *related in rows:
        # The key of one of our own notices names its subject, and is all that stops it being sent again.
        if live.isdisjoint(related) and live.isdisjoint(key.split() if own else [key]):
            yield seq, length


def _prune_rows(db: Store, before: float, now: float) -> bool:
    return all(
        db.execute(
            f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {old} LIMIT {BATCH_ROWS})",
            {"before": before, "now": now},
        ).rowcount
        < BATCH_ROWS
        for table, old in _OLD_ROWS.items()
    )


def _prune_schedule(db: Store, before: float) -> None:
    """Drop the history of schedules, approvals and notifications that ended before then. Open work stays."""
    with db:
        db.execute("DELETE FROM runs WHERE slot < ?1 AND ended_at < ?1", (before,))
        db.execute(
            "DELETE FROM jobs WHERE next_at IS NULL AND NOT EXISTS (SELECT 1 FROM runs WHERE job = jobs.id)"
        )
        db.execute("DELETE FROM approvals WHERE state != 'asked' AND expires_at < ?", (before,))
        db.execute("DELETE FROM pulse_refusals WHERE at < ?", (before,))
        db.execute(
            """UPDATE alerts SET cleared_at = ?1
            WHERE cleared_at IS NULL AND level = 'digest' AND NOT standing AND raised_at < ?1""",
            (before,),
        )
        db.execute(
            "DELETE FROM pushes WHERE at < ? AND serial NOT IN (SELECT serial FROM alerts WHERE"
            " cleared_at IS NULL)",
            (before,),
        )
