"""What became of posted mail. Only the target's transcript counts as evidence."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, Hold, Linger, Move
from collab.decide.snapshot import Activity, Session, Snapshot
from collab.host.engines import Gateway
from collab.host.reading import Progress, Receipt
from collab.i18n import Phrase
from collab.model.mail import IN_DOUBT, Message, Route, State
from collab.processes import same_process

# A turn starts within a second or two, unless one of the target's own hooks is slow.
NO_TURN_SECONDS = 30
# The host gives a hook a minute, so the first wait is at least that.
_RESEND_SECONDS = 60
MAX_LOSSES = 5

_STATES = {
    Progress.SEEN: State.SEEN,
    Progress.FAILED: State.FAILED,
    Progress.CANCELLED: State.FAILED,
    Progress.ACTED: State.HANDLED,
}
_ORDER = (State.SEEN, State.FAILED, State.HANDLED, State.ANSWERED)


def settle(snapshot: Snapshot) -> Iterator[Action]:
    for message in snapshot.mail:
        session = snapshot.session(message.session or "")
        receipt = snapshot.receipt(message)
        if receipt and receipt.progress is Progress.COMPACTED:
            yield _lose(message, Phrase("the session was compacted before a turn took it up"))
        elif receipt and receipt.progress is not Progress.UNCLEAR:
            yield from _advance(message, receipt)
        elif message.state is State.POSTED:
            yield Linger(Phrase("mail is in flight"), soon=True)
            if not (receipt or session.unreadable):
                yield from _missing(snapshot, message, session)
        elif message.state is State.QUEUED and message.expires_at and message.expires_at <= snapshot.now:
            yield Move(message, State.DEAD, Phrase("it expired before it could be delivered"))


def idle_for(snapshot: Snapshot, session: Session, message: Message) -> float:
    since = max(message.changed_at, session.written_at)
    return snapshot.now - since if session.activity is Activity.IDLE else 0


def _advance(message: Message, receipt: Receipt) -> Iterator[Action]:
    state = _STATES[receipt.progress]
    if message.state in _ORDER and _ORDER.index(message.state) >= _ORDER.index(state):
        return
    reason = None
    if receipt.progress is Progress.CANCELLED:
        reason = Phrase("the user interrupted the turn")
    elif receipt.progress is Progress.FAILED:
        reason = Phrase("the turn failed: {error}", error=receipt.error)
    yield Move(message, state, reason, {"not_before": 0})


def _missing(snapshot: Snapshot, message: Message, session: Session) -> Iterator[Action]:
    quiet = idle_for(snapshot, session, message) >= NO_TURN_SECONDS
    # A session that takes one turn after another is never quiet for long.
    overdue = session.activity is Activity.IDLE and snapshot.now - message.changed_at >= 2 * NO_TURN_SECONDS
    if not same_process(snapshot.process_starts.get(message.pid or 0), message.changed_at):
        yield _lose(message, Phrase("its engine ended before the text reached the transcript"))
    elif message.reason == IN_DOUBT and 0 < session.reading.blocked_at - message.changed_at < _RESEND_SECONDS:
        yield _blocked(snapshot, message, session)
    elif not (quiet or overdue):
        return
    elif not message.not_before:
        # Two steps, so that a machine that slept through the wait does not count as having waited.
        retry_at = snapshot.now + _RESEND_SECONDS * 2**message.losses
        yield Hold(message, Phrase("it was posted, but is not in the transcript"), {"not_before": retry_at})
    elif (
        quiet
        and snapshot.now >= message.not_before
        and not session.wedged
        and _engine_is_sound(snapshot, message)
    ):
        yield _lose(message, Phrase("the session stayed idle, and the text never reached its transcript"))


def _blocked(snapshot: Snapshot, message: Message, session: Session) -> Move:
    """One message that a hook will always refuse must not take the rest of its batch with it."""
    why = Phrase("a hook of that session refused it: {error}", error=session.reading.blocked_by)
    batch = [m for m in snapshot.mail if (m.session, m.changed_at) == (message.session, message.changed_at)]
    return (
        Move(message, State.DEAD, why)
        if len(batch) == 1
        else Move(message, State.QUEUED, why, {"alone": True})
    )


def _engine_is_sound(snapshot: Snapshot, message: Message) -> bool:
    """A frozen engine may still have our request in its socket, and would take both copies on thawing."""
    engine = snapshot.engines.get(message.pid or 0)
    if message.route == Route.TURN_END:
        return True
    return (
        engine is not None
        and engine.gateway in (Gateway.READY, Gateway.OLD)
        and engine.probe.at > message.changed_at + NO_TURN_SECONDS
    )


def _lose(message: Message, why: Phrase) -> Move:
    losses = message.losses + 1
    if losses >= MAX_LOSSES:
        return Move(
            message, State.DEAD, Phrase("it was lost {count} times; last, {why}", count=losses, why=why)
        )
    return Move(message, State.QUEUED, why, {"losses": losses, "not_before": 0})
