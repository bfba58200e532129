"""Adding, pausing and removing jobs."""

from __future__ import annotations

import contextlib

from collab.errors import CollabError, Unreadable
from collab.i18n import Phrase, _
from collab.model import slots
from collab.model.jobs import Job, Run, RunState, Spec, run_of
from collab.schedule import grants
from collab.schedule.grants import Command, Grant
from collab.schedule.outcomes import JOB_FAILED, withdraw
from collab.store import Store, alerts, jobs, runs

# Every pass looks at each of them.
_MAX_LIVE_JOBS = 200


def add(db: Store, spec: Spec, command: Command | None, now: float, replace: bool = False) -> Job:
    with db:
        live, earlier = jobs.live(db), jobs.named(db, spec.address.team, spec.name)
        if earlier in live and not replace:
            raise CollabError(
                _("There is already a job {name}. It is unchanged; see --replace.", name=spec.name)
            )
        if earlier not in live and len(live) >= _MAX_LIVE_JOBS:
            raise CollabError(_("There are already {count} jobs. Remove one first.", count=len(live)))
        if spec.grant:
            grants.add(Grant(spec, command))
        if earlier:
            remove(db, earlier, now)
        job = jobs.add(db, spec)
        if spec.watch:
            # A change before its first slot must be seen too.
            runs.add(db, run_of(job, now))
    return job


def _open_runs(db: Store, job: Job) -> list[Run]:
    return [run for run in runs.open_runs(db) if run.job == job.id]


def remove(db: Store, job: Job, now: float) -> None:
    why = Phrase("its job was removed")
    with db:
        for run in _open_runs(db, job):
            runs.move(
                db,
                run,
                RunState.SKIPPED if run.state is RunState.PENDING else RunState.FAILED,
                now,
                detail=why,
            )
            withdraw(db, run, why, now)
        jobs.remove(db, job)
        alerts.clear(db, JOB_FAILED, str(job.id), now)
    # A sandboxed agent cannot write the grants, and may still remove a job.
    with contextlib.suppress(OSError, Unreadable):
        grants.revoke(job.spec)


def pause(db: Store, job: Job, now: float) -> None:
    with db:
        jobs.set_paused(db, job, True)
        for run in _open_runs(db, job):
            if run.state is RunState.PENDING:
                runs.move(db, run, RunState.SKIPPED, now, detail=Phrase("its job was paused"))


def resume(db: Store, job: Job, now: float) -> None:
    """Slots that passed during the pause are not missed ones. A job with one slot still has its run."""
    timing = job.spec.timing
    with db:
        if job.paused and job.next_at and job.next_at < now and (timing.every or timing.cron):
            jobs.advance(db, job, next(slots.after(timing, now), None))
        jobs.set_paused(db, job, False)


def run_now(db: Store, job: Job, now: float) -> None:
    """One more run, which leaves the grid as it is."""
    with db:
        if _open_runs(db, job):
            raise CollabError(
                _(
                    "The last run of {name} has not ended. See `collabd job history {name}`.",
                    name=job.spec.name,
                )
            )
        if job.next_at is None and job.spec.grant:
            raise CollabError(
                _("{name} has finished, and its approval with it. Add it again.", name=job.spec.name)
            )
        runs.add(db, run_of(job, now))
