"""What the rules for jobs and approvals can ask for. Each step is one transaction, and may be repeated."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from collab.decide.actions import Chore
from collab.errors import Unreadable
from collab.i18n import Phrase
from collab.model.approvals import Approval, Verdict
from collab.model.jobs import Job, Run, RunState
from collab.model.slots import Due
from collab.store import alerts, jobs, runs

if TYPE_CHECKING:
    from collab.act import Actor

# A runner claims its run in well under this, also on a slow Windows.
START_SECONDS = 30


class Fire(Chore):
    """Take a slot: record its run, and move the job on."""

    job: Job
    due: Due
    skipped: Phrase | None = None

    def describe(self) -> Phrase:
        if self.skipped:
            return Phrase("skip job {name}: {why}", name=self.job.spec.name, why=self.skipped)
        return Phrase("run job {name}", name=self.job.spec.name)

    def perform(self, actor: Actor) -> bool:
        job, due = self.job, self.due
        last = not self.skipped and job.fired + 1 == job.spec.timing.times
        with actor.db:
            if jobs.advance(actor.db, job, None if last else due.next_at, fired=not self.skipped):
                run = runs.add(actor.db, run_of(job, due.slot, due.missed))
                if self.skipped:
                    runs.move(actor.db, run, RunState.SKIPPED, actor.clock(), detail=self.skipped)
        return True


def run_of(job: Job, slot: float, missed: int = 0) -> Run:
    return Run(job=job.id, to=job.spec.address, name=job.spec.name, slot=slot, missed=missed)


class Abandon(Chore):
    job: Job
    why: Phrase

    def describe(self) -> Phrase:
        return Phrase("stop job {name}: {why}", name=self.job.spec.name, why=self.why)

    def perform(self, actor: Actor) -> bool:
        from collab.schedule import outcomes

        with actor.db:
            if jobs.advance(actor.db, self.job, None):
                run = runs.add(actor.db, run_of(self.job, actor.clock()))
                outcomes.fail(actor.db, run, self.why, actor.clock())
        return True


class Tell(Chore):
    run: Run
    job: Job

    def describe(self) -> Phrase:
        return Phrase("send the text of job {name}", name=self.run.name)

    def perform(self, actor: Actor) -> bool:
        from collab.schedule import outcomes

        outcomes.hand_over(actor.db, self.run, self.job, self.job.spec.text, actor.clock())
        return True


class Start(Chore):
    """The run stays pending until its runner claims it or its look ends, so a crash only delays it."""

    runs_commands: ClassVar[bool] = True
    run: Run
    job: Job

    def describe(self) -> Phrase:
        return Phrase("start job {name}", name=self.run.name)

    def perform(self, actor: Actor) -> bool:
        now = actor.clock()
        run = runs.move(
            actor.db, self.run, RunState.PENDING, now, tries=self.run.tries + 1, due_at=now + START_SECONDS
        )
        if run and self.job.spec.path:
            look = partial(self._look, actor.places.home)
            actor.errands.start(f"look {run.id} {run.tries}", look, partial(self._record, actor, run))
        elif run:
            from collab.schedule import runner

            try:
                runner.spawn(actor.places, run)
            except OSError as error:
                self._record(actor, run, Phrase("it could not be started: {error}", error=str(error)))
        return True

    def _look(self, home: str) -> str | Phrase:
        from collab.schedule import runner, sights
        from collab.schedule.decoding import Decoder

        spec, path = self.job.spec, self.job.spec.path or ""
        try:
            if spec.grant:
                runner.approved(self.job)
            elif not sights.is_inside(path, spec.workspace):
                return Phrase("{file} now leads outside the workspace", file=path)
            return sights.look_at(path, Decoder(home, spec.encoding))
        except Unreadable as error:
            return error.why
        except OSError as error:
            return Phrase("{file} cannot be read: {error}", file=path, error=str(error))

    def _record(self, actor: Actor, run: Run, sight: str | Phrase) -> None:
        from collab.schedule import outcomes

        if isinstance(sight, Phrase):
            outcomes.fail(actor.db, run, sight, actor.clock())
        else:
            outcomes.compare(actor.db, run, self.job, sight, actor.clock())


class End(Chore):
    run: Run
    fault: Phrase | None = None
    # Nothing has told its role, and nothing else will.
    unreported: bool = False

    def describe(self) -> Phrase:
        if self.fault:
            return Phrase("mark the run of {name} as failed: {why}", name=self.run.name, why=self.fault)
        return Phrase("end the run of {name}", name=self.run.name)

    def perform(self, actor: Actor) -> bool:
        from collab.schedule import outcomes

        db, run, now = actor.db, self.run, actor.clock()
        if self.fault:
            (outcomes.give_up if self.unreported else outcomes.fail)(db, run, self.fault, now)
        elif run.faulty:
            runs.move(db, run, RunState.FAILED, now)
        else:
            outcomes.succeed(db, run, now)
        return True


class EndOrphan(End):
    """Its command may have outlived its runner, and nothing else would stop it."""

    # An agent's sandbox may hide the command, or forbid the signal.
    runs_commands: ClassVar[bool] = True

    def perform(self, actor: Actor) -> bool:
        from collab.schedule.execution import end_stray

        run = self.run
        if run.child and run.child_since and runs.get(actor.db, run.id) == run:
            end_stray(run.child, run.child_since)
        return super().perform(actor)


class Clear(Chore):
    kind: str
    cause: str

    def describe(self) -> Phrase:
        return Phrase("clear the {kind} alert for {cause}", kind=self.kind, cause=self.cause)

    def perform(self, actor: Actor) -> bool:
        alerts.clear(actor.db, self.kind, self.cause, actor.clock())
        return True


class Expire(Chore):
    approval: Approval

    def describe(self) -> Phrase:
        return Phrase("let approval {id} expire", id=self.approval.id)

    def perform(self, actor: Actor) -> bool:
        from collab.schedule import consent

        consent.settle(actor.db, self.approval, Verdict.EXPIRED, actor.clock())
        return True
