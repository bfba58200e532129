"""Mail that has not led to a turn: nudging its session, and telling the sender and the person."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from collab.decide.actions import Action, Enqueue, Hold, Linger
from collab.decide.own_mail import notice, withdraw
from collab.decide.proof import NO_TURN_SECONDS, idle_for
from collab.decide.snapshot import Session, Snapshot
from collab.host.reading import Progress, Tail
from collab.i18n import Phrase, _, verbatim
from collab.model.alerts import Alert
from collab.model.mail import Address, Kind, Message, Origin, State

# Long enough in all for a rate limit to pass, and few enough not to hammer an empty quota.
_NUDGE_AFTER_SECONDS = (60, 600, 3600)


def recover(snapshot: Snapshot, mail: list[Message]) -> Iterator[Action]:
    unanswered: defaultdict[str, list[Message]] = defaultdict(list)
    for message in snapshot.mail:
        if message.state is State.POSTED or (message.state is State.QUEUED and message.losses):
            yield from _no_turn(snapshot, message)
    for message in mail:
        if message.state is State.DEAD:
            yield from _dead_letter(message)
        elif message.state in (State.SEEN, State.FAILED) and message.kind is not Kind.NUDGE:
            unanswered[message.session or ""].append(message)
    for session_id, messages in unanswered.items():
        yield from _nudge(snapshot, snapshot.session(session_id), messages)
    for message in mail:
        pending = message.state in (State.QUEUED, State.SEEN, State.FAILED)
        if message.kind is Kind.NUDGE and pending and message.to.session not in unanswered:
            yield withdraw(message)


def _no_turn(snapshot: Snapshot, message: Message) -> Iterator[Alert]:
    session = snapshot.session(message.session or "")
    receipt = snapshot.receipt(message)
    if (
        receipt
        and receipt.progress is Progress.UNCLEAR
        and idle_for(snapshot, session, message) >= NO_TURN_SECONDS
    ):
        text = Phrase(
            "{id} is in the transcript of {session} in a form that collabd does not know."
            " Run `collabd doctor --report`.",
            id=message.id,
            session=session.label,
        )
        yield Alert(kind="host-format", cause=session.id, team=message.to.team, session=session.id, text=text)
    elif (message.state is State.POSTED and message.not_before) or (
        message.losses and snapshot.has_alert("no-turn", session.id)
    ):
        text = Phrase(
            "{session} was given mail and took no turn. Look at its window;"
            " `collabd trace {id}` has the details.",
            session=session.label,
            id=message.id,
        )
        yield Alert(kind="no-turn", cause=session.id, team=message.to.team, session=session.id, text=text)


def _nudge(snapshot: Snapshot, session: Session, messages: list[Message]) -> Iterator[Action]:
    """The text is already in the transcript, and sending it again would double it."""
    first = messages[0]
    idle = idle_for(snapshot, session, first)
    if first.state is State.SEEN and idle < NO_TURN_SECONDS and not first.nudges:
        yield Linger(Phrase("mail has been seen, and its turn has not answered yet"), soon=True)
        return
    why = first.reason if first.state is State.FAILED else None
    text = Phrase(
        "{session} has not acted on {id}: {why}. Type anything there, or `collabd retry {id}` sends it anew.",
        session=session.label,
        id=first.id,
        why=why or Phrase("no turn followed it"),
    )
    kind = "turn-failed" if why else "no-turn"
    yield Alert(kind=kind, cause=session.id, team=first.to.team, session=session.id, text=text)
    if (
        first.nudges >= len(_NUDGE_AFTER_SECONDS)
        or not session.is_open
        or session.reading.tail is Tail.CANCELLED
    ):
        return
    yield Linger(Phrase("a session that has not acted on its mail will be nudged"))
    waiting = any(
        m.kind is Kind.NUDGE and m.to.session == session.id and m.state is State.QUEUED for m in snapshot.mail
    )
    if idle >= _NUDGE_AFTER_SECONDS[first.nudges] and not waiting:
        body = _(
            "Your last turn did not finish. Act on {ids} above.", ids=", ".join(m.id for m in messages[:10])
        )
        to = Address(first.to.team, None, session.id)
        yield notice(to, body, f"nudge {first.id} {first.nudges}", snapshot.now, kind=Kind.NUDGE)
        for message in messages:
            yield Hold(message, message.reason or Phrase("no turn followed it"), {"nudges": first.nudges + 1})


def _dead_letter(message: Message) -> Iterator[Action]:
    why = message.reason or verbatim("")
    if message.sender.origin is Origin.COLLABD and message.to.session:
        yield Hold(message, why, {"open": False})
        return
    text = Phrase(
        "Mail for {to} was not delivered: {why}. `collabd dead` lists it, to retry or cancel.",
        to=message.to.name,
        why=why,
    )
    yield Alert(kind="dead-letter", cause=" ".join(map(str, message.to)), team=message.to.team, text=text)
    if told := dead_notice(message, why, message.changed_at):
        yield told


def dead_notice(message: Message, why: Phrase, now: float) -> Enqueue | None:
    sender = message.sender.address()
    body = _("Your message {id} was not delivered: {why}.", id=message.id, why=why)
    return notice(sender, body, f"dead {message.id}", now) if sender else None
