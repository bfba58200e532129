"""The ledger of tasks."""

from __future__ import annotations

from collections.abc import Iterable

from collab.model.tasks import Task, TaskState
from collab.store import Store

_OPEN = "state NOT IN ('accepted', 'cancelled')"


def _select(db: Store, clauses: str, *values: object) -> list[Task]:
    rows = db.execute(
        f"""SELECT tasks.*,
            (SELECT group_concat(need) FROM needs WHERE task = tasks.number),
            (SELECT group_concat(need) FROM needs JOIN tasks AS other ON other.number = need
             WHERE task = tasks.number AND other.state != 'accepted')
        FROM tasks {clauses}""",
        values,
    )
    found = (Task(*row) for row in rows)
    return sorted(
        task._replace(
            state=TaskState(task.state), needs=_numbers(task.needs), waits_for=_numbers(task.waits_for)
        )
        for task in found
    )


def _numbers(joined: object) -> tuple[int, ...]:
    return tuple(sorted(map(int, str(joined).split(",")))) if joined else ()


def open_tasks(db: Store, team: str | None = None) -> list[Task]:
    return _select(db, f"INDEXED BY open_tasks WHERE {_OPEN} AND team = coalesce(?, team)", team)


def changed_since(db: Store, since: float) -> list[Task]:
    """Every open task, and those finished since then."""
    return _select(db, f"WHERE {_OPEN} OR changed_at >= ?", since)


def get(db: Store, team: str, number: int) -> Task | None:
    return next(iter(_select(db, "WHERE number = ? AND team = ?", number, team)), None)


def add(db: Store, team: str, title: str, detail: str, owner: str | None, now: float) -> int:
    added = db.execute(
        "INSERT INTO tasks (team, title, detail, owner, created_at, changed_at) VALUES (?, ?, ?, ?, ?, ?)",
        (team, title, detail, owner, now, now),
    )
    return added.lastrowid or 0


def add_needs(db: Store, task: int, needs: Iterable[int]) -> None:
    db.executemany("INSERT OR IGNORE INTO needs VALUES (?, ?)", [(task, need) for need in needs])


def update(db: Store, task: Task, now: float, **columns: object) -> None:
    changes = "".join(f"{name} = ?, " for name in columns)
    db.execute(
        f"UPDATE tasks SET {changes} version = version + 1, changed_at = ? WHERE number = ?",
        (*columns.values(), now, task.number),
    )
