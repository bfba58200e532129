"""Taking a job's slots, and starting and ending its runs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from collab.decide.chores import Abandon, End, EndOrphan, Fire, JobChore, Start, Tell
from collab.errors import Unreadable, cannot_read
from collab.i18n import Phrase
from collab.model.jobs import Job, Run, RunState, run_of
from collab.schedule import grants, outcomes, sights
from collab.schedule.decoding import Decoder
from collab.store import Store, jobs, runs

if TYPE_CHECKING:
    from collab.act import Actor

# A runner claims its run in well under this, also on a slow Windows.
START_SECONDS = 30


def perform(actor: Actor, chore: JobChore) -> None:
    db, now = actor.db, actor.now()
    match chore:
        case Fire():
            _fire(db, chore, now)
        case Abandon(job, why):
            with db:
                if jobs.advance(db, job, None):
                    outcomes.fail(db, runs.add(db, run_of(job, now)), why, now)
        case Tell(run, job):
            outcomes.report(db, run, job, job.spec.text, now)
        case Start(run, job):
            if started := runs.move(db, run, run.state, now, tries=run.tries + 1, due_at=now + START_SECONDS):
                _start(actor, started, job)
        case End():
            _end(db, chore, now)


def _fire(db: Store, fire: Fire, now: float) -> None:
    job, due = fire.job, fire.due
    last = not fire.skipped and job.fired + 1 == job.spec.timing.times
    with db:
        if jobs.advance(db, job, None if last else due.next_at, fired=not fire.skipped):
            run = runs.add(db, run_of(job, due.slot, due.missed))
            if fire.skipped:
                runs.move(db, run, RunState.SKIPPED, now, detail=fire.skipped)


def _start(actor: Actor, run: Run, job: Job) -> None:
    def record(sight: str | Phrase) -> None:
        if isinstance(sight, Phrase):
            outcomes.fail(actor.db, run, sight, actor.now())
        else:
            outcomes.compare(actor.db, run, job, sight, actor.now())

    if job.spec.path:
        look = partial(_look, actor.places.home, job, job.spec.path)
        actor.errands.start(f"look {run.id} {run.tries}", look, record)
        return
    from collab.schedule import runner

    try:
        runner.spawn(actor.places, run)
    except OSError as error:
        record(Phrase("it could not be started: {error}", error=str(error)))


def _look(home: str, job: Job, path: str) -> str | Phrase:
    """What the watch sees, or why it cannot."""
    try:
        if job.spec.grant:
            grants.require(job.spec)
        elif not sights.is_inside(path, job.spec.workspace):
            return Phrase("{file} now leads outside the workspace", file=path)
        return sights.look_at(path, Decoder(home, job.spec.encoding))
    except Unreadable as error:
        return error.why
    except OSError as error:
        return cannot_read(path, error).why


def _end(db: Store, end: End, now: float) -> None:
    run = end.run
    if isinstance(end, EndOrphan) and run.child and run.child_since and runs.get(db, run.id) == run:
        from collab.schedule.execution import end_stray

        end_stray(run.child, run.child_since)
    if end.fault:
        (outcomes.give_up if end.unreported else outcomes.fail)(db, run, end.fault, now)
    elif run.faulty:
        runs.move(db, run, RunState.FAILED, now)
    else:
        outcomes.succeed(db, run, now)
