"""Jobs, and what each watch saw last."""

from __future__ import annotations

import msgspec

from collab.model.jobs import Job, Spec
from collab.store import Store


def add(db: Store, spec: Spec) -> Job:
    row = (spec.address.team, spec.name, msgspec.json.encode(spec), spec.timing.first)
    added = db.execute("INSERT INTO jobs (team, name, spec, next_at) VALUES (?, ?, ?, ?)", row)
    return Job(added.lastrowid or 0, spec, spec.timing.first)


def _select(db: Store, clauses: str, *values: object) -> list[Job]:
    rows = db.execute(f"SELECT id, spec, next_at, fired, paused FROM jobs {clauses}", values)
    return [
        Job(job_id, msgspec.json.decode(spec, type=Spec), next_at, fired, bool(paused))
        for job_id, spec, next_at, fired, paused in rows
    ]


def get(db: Store, job_id: int | None) -> Job | None:
    return next(iter(_select(db, "WHERE id = ? AND NOT removed", job_id)), None)


def named(db: Store, team: str, name: str) -> Job | None:
    return next(iter(_select(db, "WHERE team = ? AND name = ? AND NOT removed", team, name)), None)


def listed(db: Store) -> list[Job]:
    return _select(db, "WHERE NOT removed ORDER BY id")


def live(db: Store) -> list[Job]:
    """Those with a slot left or an open run."""
    return _select(
        db,
        """WHERE NOT removed AND id IN (
            SELECT id FROM jobs INDEXED BY live_jobs WHERE next_at IS NOT NULL
            UNION SELECT job FROM runs INDEXED BY open_runs WHERE ended_at IS NULL)""",
    )


def advance(db: Store, job: Job, next_at: float | None, fired: int = 0) -> bool:
    """False if the job has been changed since it was read. Only the caller that gets True has the slot."""
    done = db.execute(
        "UPDATE jobs SET next_at = ?, fired = fired + ? WHERE id = ? AND next_at IS ? AND paused = ?",
        (next_at, fired, job.id, job.next_at, job.paused),
    )
    return bool(done.rowcount)


def set_paused(db: Store, job: Job, paused: bool) -> None:
    db.execute("UPDATE jobs SET paused = ? WHERE id = ?", (paused, job.id))


def remove(db: Store, job: Job) -> None:
    db.execute("UPDATE jobs SET removed = 1, next_at = NULL WHERE id = ?", (job.id,))
    db.execute("DELETE FROM sights WHERE job = ?", (job.id,))


def sight(db: Store, job: Job) -> tuple[str | None, str | None]:
    """What it saw last, and what its latest report compared that with."""
    row = db.execute("SELECT text, base FROM sights WHERE job = ?", (job.id,)).fetchone()
    return (row[0], row[1]) if row else (None, None)


def save_sight(db: Store, job: Job, text: str, base: str | None = None) -> None:
    db.execute("INSERT OR REPLACE INTO sights VALUES (?, ?, ?)", (job.id, text, base))
