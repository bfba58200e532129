"""What a decision can ask for. `act` carries these out, and `--dry-run` prints them."""

from __future__ import annotations

from typing import ClassVar

from msgspec import Struct

from collab.decide.snapshot import Session
from collab.decide.teams import Source, Team
from collab.host.engines import Engine
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import Draft, Message, Route, State


class FollowMain(Struct):
    """Bring the registry in line with who is main."""

    team: Team
    main: Session
    source: Source
    previous: Session | None
    # For the new main and the old one.
    briefs: list[Draft] = []


class Move(Struct):
    message: Message
    state: State
    reason: Phrase | None = None
    # Other columns that change with the state, such as `losses`.
    changes: dict[str, object] = {}


class Hold(Struct):
    """Leave a message in its state, and record why."""

    message: Message
    reason: Phrase
    changes: dict[str, object] = {}


class Post(Struct):
    session: Session
    route: Route
    team: str
    batch: list[Message]


class AwaitTurnEnd(Struct):
    """Have this session's next Stop hook ask for its mail."""

    session: Session


class CallWaiter(Struct):
    session: Session


class Enqueue(Struct):
    """Send mail of our own. Its key makes it happen once, however many passes ask."""

    draft: Draft


class AskGateway(Struct):
    engine: Engine


class Ring(Struct):
    """Ring the doorbell, a few times at most for each `occasion`."""

    why: Phrase
    occasion: str


class Linger(Struct):
    """Something is owed. `at` is a time that must be kept to the second."""

    why: Phrase
    at: float | None = None
    # The transcript is about to settle it, so look again soon.
    soon: bool = False


class Chore(Struct):
    """Any other change that a rule wants. They are listed in `chores`."""

    # An agent's unprompted `send --wait` may run a tick, and that tick skips these.
    runs_commands: ClassVar[bool] = False

    def describe(self) -> Phrase:
        raise NotImplementedError


Action = (
    FollowMain
    | Move
    | Hold
    | Post
    | AwaitTurnEnd
    | CallWaiter
    | Enqueue
    | AskGateway
    | Ring
    | Linger
    | Alert
    | Chore
)
