"""What a job is, and the states that its runs move through."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct, field

from collab.i18n import Phrase, Worded
from collab.model.mail import Address, Origin, Sender


class Timing(Struct, frozen=True, omit_defaults=True):
    """A fixed grid of slots that starts at `first`. With neither `every` nor `cron` it has one slot."""

    first: float
    every: float | None = None
    cron: str | None = None
    zone: str | None = None
    times: int | None = None
    until: float | None = None


class Overlap(StrEnum):
    SKIP = "skip"
    QUEUE = "queue"


class Spec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    to: tuple[str, str | None, str | None]
    timing: Timing
    text: str = ""
    overlap: Overlap = Overlap.SKIP
    # A watch looks at `path`, or without one at its command's output.
    watch: bool = False
    path: str | None = None
    workspace: str = ""
    # Of the watched file, or of the command's output.
    encoding: str = "utf-8"
    # Names the grant that holds its command, or that lets it read outside the workspace.
    grant: str | None = None
    # Made by `run --detach`: asked-for work, which is no timer and whose failure is for its role alone.
    detached: bool = field(default=False, name="errand")

    @property
    def address(self) -> Address:
        return Address(*self.to)

    @property
    def sender(self) -> Sender:
        return Sender(Origin.SCRIPT if self.detached else Origin.TIMER, self.name, None, None, None)

    @property
    def has_command(self) -> bool:
        return bool(self.grant and not self.path)


class Job(Struct, frozen=True):
    id: int
    spec: Spec
    next_at: float | None
    fired: int = 0
    paused: bool = False


class RunState(Worded):
    PENDING = "pending"
    RUNNING = "running"
    AWAITING = "awaiting"
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"


ENDED = (RunState.DONE, RunState.FAILED, RunState.SKIPPED)
TRANSITIONS = {
    RunState.PENDING: {RunState.RUNNING, *ENDED},
    RunState.RUNNING: {RunState.AWAITING, RunState.DONE, RunState.FAILED},
    RunState.AWAITING: {RunState.RUNNING, RunState.FAILED},
    # Mail is handled at its turn's first step, and that turn may go on to ask for an approval.
    RunState.DONE: {RunState.AWAITING},
    RunState.FAILED: {RunState.AWAITING},
    RunState.SKIPPED: set(),
}


class Run(Struct, frozen=True, kw_only=True):
    id: int = 0
    job: int | None = None
    to: Address
    name: str
    slot: float
    state: RunState = RunState.PENDING
    # Earlier slots that passed while no tick was alive.
    missed: int = 0
    key: str | None = None
    # When a pending run is started again, or a call-back is overdue.
    due_at: float | None = None
    tries: int = 0
    # The process that is running its command.
    pid: int | None = None
    # The command's own process, and when the system says that it started.
    child: int | None = None
    child_since: float | None = None
    started_at: float | None = None
    ended_at: float | None = None
    message: str | None = None
    # Its command failed, so it ends as failed once the report has been handled.
    faulty: bool = False
    detail: Phrase | None = None


def run_of(job: Job, slot: float, missed: int = 0) -> Run:
    return Run(job=job.id, to=job.spec.address, name=job.spec.name, slot=slot, missed=missed)
