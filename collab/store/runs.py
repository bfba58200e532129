"""The audit of every run."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from msgspec.structs import asdict, replace

from collab.i18n import Phrase
from collab.model.jobs import ENDED, TRANSITIONS, Run, RunState
from collab.model.mail import Address
from collab.store import Store, named_rows
from collab.store.phrases import pack, unpack


def _columns(run: Run) -> dict[str, object]:
    columns = asdict(run) | run.to._asdict() | {"detail": pack(run.detail)}
    del columns["id"], columns["to"]
    return columns


def _run(row: dict[str, Any]) -> Run:
    to = Address(*map(row.pop, Address._fields))
    row.update(state=RunState(row["state"]), faulty=bool(row["faulty"]))
    row.update(detail=row["detail"] and unpack(row["detail"]))
    return Run(to=to, **row)


def _select(db: Store, clauses: str, *values: object) -> list[Run]:
    return list(map(_run, named_rows(db, f"SELECT * FROM runs {clauses}", values)))


def add(db: Store, run: Run) -> Run:
    columns = _columns(run)
    marks = ", ".join(f":{name}" for name in columns)
    added = db.execute(f"INSERT INTO runs ({', '.join(columns)}) VALUES ({marks})", columns)
    return replace(run, id=added.lastrowid or 0)


def move(db: Store, run: Run, state: RunState, now: float, **changes: object) -> Run | None:
    """The run as it now is, or None if someone else has changed it since it was read."""
    if state != run.state and state not in TRANSITIONS[run.state]:
        raise ValueError(f"a run cannot go from {run.state} to {state}")
    moved = replace(run, state=state, ended_at=now if state in ENDED else None, **changes)
    columns = _columns(moved)
    done = db.execute(
        f"UPDATE runs SET {', '.join(f'{name} = ?' for name in columns)}"
        " WHERE id = ? AND state = ? AND tries = ? AND message IS ?",
        (*columns.values(), run.id, run.state, run.tries, run.message),
    )
    return moved if done.rowcount else None


def get(db: Store, run_id: int | None) -> Run | None:
    return next(iter(_select(db, "WHERE id = ?", run_id)), None)


def with_key(db: Store, team: str, key: str) -> Run | None:
    return next(iter(_select(db, "WHERE key = ? AND team = ?", key, team)), None)


def behind(db: Store, message_ids: Collection[str]) -> Run | None:
    """The latest run that sent one of these messages."""
    marks = ", ".join("?" * len(message_ids))
    return next(iter(_select(db, f"WHERE message IN ({marks}) ORDER BY id DESC", *message_ids)), None)


def open_runs(db: Store) -> list[Run]:
    return _select(db, "INDEXED BY open_runs WHERE ended_at IS NULL ORDER BY id")


def undelivered(db: Store, job: int | None) -> list[Run]:
    """The job's open runs whose message is still queued."""
    return _select(
        db,
        """INDEXED BY open_runs WHERE ended_at IS NULL AND job = ?
        AND (SELECT state FROM messages WHERE messages.id = runs.message) = 'queued' ORDER BY id""",
        job,
    )


def failed_after(db: Store, run: Run) -> bool:
    query = "SELECT 1 FROM runs WHERE job = ? AND id > ? AND (faulty OR state = 'failed')"
    return bool(db.execute(query, (run.job, run.id)).fetchone())


def newest(db: Store, count: int, job: int | None = None) -> list[Run]:
    where = "WHERE job = ?2" if job else "WHERE ?2 IS NULL"
    return _select(db, f"{where} ORDER BY id DESC LIMIT ?1", count, job)[::-1]


def dead_mail(db: Store) -> dict[str, Phrase | None]:
    rows = db.execute(
        """SELECT message, reason FROM runs INDEXED BY open_runs CROSS JOIN messages ON messages.id = message
        WHERE ended_at IS NULL AND messages.state = 'dead'"""
    )
    return {message: reason and unpack(reason) for message, reason in rows}


def called_back(db: Store) -> set[str]:
    """The keys of open runs and of overdue alerts with which a message has been sent."""
    rows = db.execute(
        """SELECT key FROM (
            SELECT key, team, slot FROM runs INDEXED BY open_runs WHERE ended_at IS NULL AND key IS NOT NULL
            UNION SELECT cause, team, raised_at FROM alerts WHERE kind = 'overdue' AND cleared_at IS NULL
        ) AS awaited WHERE EXISTS (
            SELECT 1 FROM messages WHERE key = awaited.key AND (team = awaited.team OR created_at >= slot))"""
    )
    return {key for (key,) in rows}
