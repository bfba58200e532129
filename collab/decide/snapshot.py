"""Everything that a decision may rest on, as plain data."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct, field

from collab.config import Config
from collab.host.engines import Engine
from collab.host.reading import Progress, Reading, Receipt
from collab.i18n import Phrase
from collab.model.alerts import Filed
from collab.model.approvals import Approval
from collab.model.brakes import Exchange, Spent
from collab.model.jobs import Job, Run
from collab.model.mail import Message, State
from collab.model.notifications import Notification
from collab.model.roles import Claim, Dispatch, Registration, Succession
from collab.model.tasks import Task
from collab.model.titles import same_role


class Presence(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    # Some living engine has not said which session it holds.
    UNKNOWN = "unknown"


class Activity(StrEnum):
    IDLE = "idle"
    WORKING = "working"
    ASKING = "asking"


class WatchedFile(Struct, frozen=True):
    path: str
    is_log: bool
    size: int
    written_at: float
    bytes_per_second: float


class Session(Struct, kw_only=True):
    id: str
    cwd: str = ""
    # The key of `cwd`, or '' for one of the app's scratch folders.
    folder: str = ""
    # `title` was set by the user or an automation. Only that one can be a claim.
    title: str = ""
    ai_title: str = ""
    topic: str = ""
    claim: Claim | None = None
    # The session whose title made the claim: another one, after `/clear`.
    claimant: str = ""
    heir: str | None = None
    created_at: float = 0
    gone: bool = False
    presence: Presence = Presence.CLOSED
    engine: Engine | None = None
    named_by_hook: bool = False
    activity: Activity = Activity.IDLE
    written_at: float = 0
    reading: Reading = field(default_factory=Reading)
    unreadable: Phrase | None = None
    asking: str = ""
    asking_at: float = 0
    prompted_at: float = 0
    stopped_at: float = 0
    background: int = 0
    wedged: bool = False
    has_waiter: bool = False
    waiter_started_at: float = 0
    waiter_called_at: float = 0
    files: list[WatchedFile] = []

    @property
    def is_open(self) -> bool:
        return self.presence is Presence.OPEN

    @property
    def work_dirs(self) -> set[str]:
        """Where the host may look for a relative path in a prompt."""
        return {self.cwd, self.reading.last_cwd, self.engine.cwd if self.engine else ""} - {""}

    @property
    def size(self) -> int:
        """The larger of its transcript and its log."""
        return max((file.size for file in self.files), default=self.reading.offset)

    @property
    def label(self) -> str:
        """Ids begin with a time, so it is their ends that differ."""
        title = self.title or self.ai_title
        return f"{title[:60]} (…{self.id[-8:]})" if title else self.id


class Notifications(Struct):
    # Those of open items, and all of the last day's.
    recent: list[Notification] = []
    # The local time, in seconds since midnight.
    time_of_day: float = 0
    tick_lingers: bool = False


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

    def jobs_of(self, team: str) -> list[Job]:
        return [job for job in self.jobs if job.spec.address.team == team]

    def approvals_of(self, team: str) -> list[Approval]:
        return [one for one in self.approvals if one.team == team]


class Snapshot(Struct, kw_only=True):
    now: float
    config: Config = Config()
    registry: list[Registration] = []
    # roles.json or the desktop's database cannot be read, so no one knows who holds a role.
    roles_unknown: Phrase | None = None
    # The config cannot be read, so no one knows who may be woken.
    config_unknown: Phrase | None = None
    strange_files: list[str] = []
    engines: dict[int, Engine] = {}
    # An engine that may hold any session has not said which.
    uncertain: bool = False
    # When each process that mail was posted to started, if it is alive.
    process_starts: dict[int, float] = {}
    sessions: dict[str, Session] = {}
    mail: list[Message] = []
    # Oldest first, and loaded only when an agent's message is waiting.
    traffic: list[Exchange] = []
    spent: dict[str, Spent] = {}
    released_at: float = 0
    paused: bool = False
    inbox: list[Filed] = []
    successions: dict[str, Succession] = {}
    tickers: int = 0
    # When history was last pruned, or else began. None if there is none.
    pruned_at: float | None = None
    tasks: list[Task] = []
    dispatches: list[Dispatch] = []
    # When main was woken about an idle team, by the key of that notice.
    told: dict[str, float] = {}
    schedule: Schedule = field(default_factory=Schedule)
    notifications: Notifications = field(default_factory=Notifications)
    # The session whose Stop hook is asking for mail.
    stopping: str | None = None

    def expects(self, team: str, role: str) -> bool:
        """Whether a session has been dispatched for the role, and may still come."""
        return any(
            d.team == team and same_role(d.role, role) and d.is_pending(self.now) for d in self.dispatches
        )

    def receipt(self, message: Message) -> Receipt | None:
        """What the transcript says of the copy that was posted last."""
        found = self.session(message.session or "").reading.receipts.get(message.id)
        if found and found.progress is Progress.COMPACTED and message.state not in (State.SEEN, State.FAILED):
            return (
                found if message.state is State.POSTED and found.compacted_at >= message.changed_at else None
            )
        return found

    def has_alert(self, kind: str, cause: str) -> bool:
        return any((filed.alert.kind, filed.alert.cause) == (kind, cause) for filed in self.inbox)

    def session(self, session_id: str) -> Session:
        return self.sessions.get(session_id) or Session(id=session_id)
