"""Jobs, runs and approvals as plain data, and the part of a snapshot that holds them."""

from __future__ import annotations

import time
from enum import StrEnum

from msgspec import Struct, field

from collab.i18n import Phrase
from collab.mail import Address, Origin, Sender
from collab.notify.state import Notices

_BRIEF_ITEMS = 5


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
    errand: bool = False

    @property
    def address(self) -> Address:
        return Address(*self.to)

    @property
    def sender(self) -> Sender:
        return Sender(Origin.SCRIPT if self.errand else Origin.TIMER, self.name, None, None, None)

    @property
    def has_command(self) -> bool:
        return bool(self.grant and not self.path)


class Job(Struct, frozen=True):
    id: int
    spec: Spec
    next_at: float | None
    fired: int = 0
    paused: bool = False


class RunState(StrEnum):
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


class Verdict(StrEnum):
    ASKED = "asked"
    APPROVED = "approved"
    DENIED = "denied"
    EXPIRED = "expired"
    USED = "used"


class Approval(Struct, frozen=True, kw_only=True):
    id: str
    team: str
    role: str | None
    session: str | None
    asker: str
    action: str
    run: int | None = None
    state: Verdict = Verdict.ASKED
    asked_at: float
    expires_at: float
    decided_at: float | None = None
    decided_in: str | None = None


class Schedule(Struct):
    # Those with a slot left or an open run.
    jobs: list[Job] = []
    runs: list[Run] = []
    # Open runs whose process has gone.
    orphans: set[int] = set()
    # Why an open run's message is dead, by its id.
    dead_mail: dict[str, Phrase | None] = {}
    # Keys that were waited for, in time or not, and have called back.
    called_back: set[str] = set()
    approvals: list[Approval] = []
    # Teams in which a pulse was lately refused.
    refused_pulses: list[str] = []
    notices: Notices = field(default_factory=Notices)

    def brief_lines(self, team: str) -> list[Phrase]:
        """What a new main should know."""
        asked = [one for one in self.approvals if one.team == team]
        jobs = [job for job in self.jobs if job.spec.address.team == team]
        lines = [
            Phrase("Approval {id} waits for the user: {action}", id=one.id, action=one.action[:80])
            for one in asked[:_BRIEF_ITEMS]
        ]
        lines += map(_job_line, jobs[:_BRIEF_ITEMS])
        if more := len(asked) + len(jobs) - len(lines):
            lines.append(Phrase("{count} more: `collabd job list`, `collabd approval list`", count=more))
        return lines


def _job_line(job: Job) -> Phrase:
    name, to = job.spec.name, job.spec.address.role or job.spec.address.session or ""
    if job.paused:
        return Phrase("Job {name} for {to} is paused", name=name, to=to)
    if job.next_at is None:
        return Phrase("Job {name} for {to} is on its last run", name=name, to=to)
    when = time.strftime("%m-%d %H:%M", time.localtime(job.next_at))
    return Phrase("Job {name} for {to} runs next at {when}", name=name, to=to, when=when)
