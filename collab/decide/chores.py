"""What the rules ask for apart from mail. Each is one transaction in `act`, and may be repeated."""

from __future__ import annotations

from typing import ClassVar

from collab.decide.actions import Chore
from collab.decide.snapshot import Session
from collab.i18n import Phrase
from collab.model.alerts import Filed
from collab.model.approvals import Approval
from collab.model.jobs import Job, Run
from collab.model.mail import Draft
from collab.model.notifications import Channel
from collab.model.roles import Dispatch
from collab.model.slots import Due


class Welcome(Chore):
    """The session that a dispatch asked for has come."""

    dispatch: Dispatch
    session: Session
    brief: Draft

    def describe(self) -> Phrase:
        return Phrase("brief {session}, which was dispatched", session=self.session.label)


class Notify(Chore):
    channel: Channel
    items: list[Filed]

    def describe(self) -> Phrase:
        ids = ", ".join(item.alert.id for item in self.items)
        return Phrase("notify {channel} of {ids}", channel=self.channel.name, ids=ids)


class Defer(Chore):
    item: Filed

    def describe(self) -> Phrase:
        return Phrase("move {id} to the digest", id=self.item.alert.id)


class Clear(Chore):
    kind: str
    cause: str

    def describe(self) -> Phrase:
        return Phrase("clear the {kind} alert for {cause}", kind=self.kind, cause=self.cause)


class Expire(Chore):
    approval: Approval

    def describe(self) -> Phrase:
        return Phrase("let approval {id} expire", id=self.approval.id)


class Prune(Chore):
    """One batch. It is asked for again in later passes until nothing old is left."""

    days: int

    def describe(self) -> Phrase:
        return Phrase("drop finished history that is more than {days} days old", days=self.days)


class JobChore(Chore):
    pass


class Fire(JobChore):
    """Take a slot: record its run, and move the job on."""

    job: Job
    due: Due
    skipped: Phrase | None = None

    def describe(self) -> Phrase:
        if self.skipped:
            return Phrase("skip job {name}: {why}", name=self.job.spec.name, why=self.skipped)
        return Phrase("run job {name}", name=self.job.spec.name)


class Abandon(JobChore):
    job: Job
    why: Phrase

    def describe(self) -> Phrase:
        return Phrase("stop job {name}: {why}", name=self.job.spec.name, why=self.why)


class Tell(JobChore):
    run: Run
    job: Job

    def describe(self) -> Phrase:
        return Phrase("send the text of job {name}", name=self.run.name)


class Start(JobChore):
    """The run stays pending until its runner claims it or its look ends, so a crash only delays it."""

    runs_commands: ClassVar[bool] = True

    run: Run
    job: Job

    def describe(self) -> Phrase:
        return Phrase("start job {name}", name=self.run.name)


class End(JobChore):
    run: Run
    fault: Phrase | None = None
    # Nothing has told its role, and nothing else will.
    unreported: bool = False

    def describe(self) -> Phrase:
        if self.fault:
            return Phrase("mark the run of {name} as failed: {why}", name=self.run.name, why=self.fault)
        return Phrase("end the run of {name}", name=self.run.name)


class EndOrphan(End):
    """Its command may have outlived its runner, and nothing else would stop it."""

    # An agent's sandbox may hide the command, or forbid the signal.
    runs_commands: ClassVar[bool] = True
