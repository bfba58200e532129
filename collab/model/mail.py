"""What a message is, and the states that it moves through."""

from __future__ import annotations

import re
from collections import namedtuple
from enum import StrEnum

from collab.i18n import Phrase, Worded

MAIN = "main"
FORMER_MAIN = "former-main"
MAX_BODY_BYTES = 8 * 1024 * 1024
# A prompt has this much of a body, and the command that shows the rest.
PROMPT_CHARS = 8000
# `send` reads the config only when a queue is this long.
SMALLEST_QUEUE_CAP = 20
QUEUE_CAP = 1000
# What proves that a message is in a prompt. The same text inside a body gets a backslash before it.
MARKER = r"(?<!\\)\[collabd (m-[0-9a-f]{8})\]"
# A question's closing marker is followed by the command that answers it.
QUESTION_MARKER = r"(?<!\\)\[/collabd (m-[0-9a-f]{8})\]\n.* reply \1 "


class State(Worded):
    QUEUED = "queued"
    POSTED = "posted"
    SEEN = "seen"
    FAILED = "failed"
    HANDLED = "handled"
    ANSWERED = "answered"
    DEAD = "dead"


TRANSITIONS = {
    # A message given up as lost may still turn up in a transcript, so `queued` and `dead` can be seen.
    State.QUEUED: {State.POSTED, State.SEEN, State.ANSWERED, State.DEAD},
    State.POSTED: {State.QUEUED, State.SEEN, State.ANSWERED, State.DEAD},
    # A question goes out again when the session that read it is replaced.
    State.SEEN: {State.FAILED, State.HANDLED, State.ANSWERED, State.DEAD, State.QUEUED},
    State.FAILED: {State.HANDLED, State.ANSWERED, State.DEAD, State.QUEUED},
    State.HANDLED: {State.ANSWERED, State.QUEUED},
    State.ANSWERED: set(),
    State.DEAD: {State.SEEN},
}
IN_DOUBT = Phrase("the gateway gave no clear answer; the transcript will tell")
ACTED_ON = (State.HANDLED, State.ANSWERED)


class Kind(StrEnum):
    NOTE = "note"
    QUESTION = "question"
    ANSWER = "answer"
    PROVISIONAL = "provisional"
    BRIEF = "brief"
    NUDGE = "nudge"
    REMINDER = "reminder"


class Origin(StrEnum):
    AGENT = "agent"
    SCRIPT = "script"
    TIMER = "timer"
    COLLABD = "collabd"


class Route(StrEnum):
    GATEWAY = "gateway"
    TURN_END = "turn-end"
    WAITER = "waiter"
    ACP = "acp"


class Address(namedtuple("Address", "team role session")):
    """A role in a team, or one session. `team` is the team's key, which outlives a change of name."""

    team: str
    role: str | None
    session: str | None

    @property
    def name(self) -> str:
        return self.role or self.session or ""


class Sender(namedtuple("Sender", "origin name session team role")):
    """`name` is what the recipient is shown; `team` and `role` are where an answer goes."""

    origin: Origin
    name: str
    session: str | None
    team: str | None
    role: str | None

    @property
    def label(self) -> str:
        return self.name or self.origin

    def address(self) -> Address | None:
        if self.role:
            return Address(self.team, self.role, None)
        return Address(self.team or "", None, self.session) if self.session else None


def member_sender(session: str, team: str, role: str, name: str) -> Sender:
    # A former main's role is dropped once it closes, so answers go to the session itself.
    return Sender(Origin.AGENT, name, session, team, None if role.startswith(FORMER_MAIN) else role)


SCRIPT = Sender(Origin.SCRIPT, "", None, None, None)
COLLABD = Sender(Origin.COLLABD, "", None, None, None)


class Draft:
    """A message that is not stored yet."""

    def __init__(
        self,
        to: Address,
        body: str,
        sender: Sender = COLLABD,
        *,
        kind: Kind = Kind.NOTE,
        key: str | None = None,
        urgent: bool = False,
        quiet: bool = False,
        acp: bool = False,
        expires_at: float | None = None,
        due_at: float | None = None,
        not_before: float = 0.0,
        thread: str | None = None,
        reply_to: str | None = None,
    ) -> None:
        self.to = to
        self.body = body
        self.sender = sender
        self.kind = kind
        self.key = key
        self.urgent = urgent
        self.quiet = quiet
        self.acp = acp
        self.expires_at = expires_at
        self.due_at = due_at
        self.not_before = not_before
        self.thread = thread
        self.reply_to = reply_to


class Message:
    """A stored message, less its body. Neither class is a dataclass: that import is a third of a `send`."""

    seq: int
    id: str
    to: Address
    sender: Sender
    kind: Kind
    key: str | None
    urgent: bool
    quiet: bool
    acp: bool
    length: int
    created_at: float
    expires_at: float | None
    # When a question's asker is told that it has no answer.
    due_at: float | None
    thread: str | None
    reply_to: str | None
    state: State
    reason: Phrase | None
    changed_at: float
    # Nothing more is tried before this time.
    not_before: float
    # The session that it was last posted to, and that session's engine process.
    session: str | None
    pid: int | None
    route: str | None
    losses: int
    refusals: int
    nudges: int
    # A hook refused a batch that it was in, so it goes by itself.
    alone: bool
    open: bool

    def __init__(self, **fields: object) -> None:
        self.__dict__.update(fields)

    def return_address(self) -> Address:
        """Where an answer goes. For a script it names no one."""
        return self.sender.address() or Address(self.to.team, None, None)

    def __repr__(self) -> str:
        return f"<Message {self.id} {self.state}>"


def quoted(text: str) -> str:
    """Someone's words, in which nothing can pass for a marker of ours."""
    return re.sub(r"(?i)\[(?=\s*/?\s*collabd)", r"\\[", text)
