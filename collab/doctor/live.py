"""The live test: one real message, delivered by the host's own hooks.

A session gets its mail only after its turn, so a test of the calling session has two halves. The first
sends the message and returns; the message asks the agent to run the second.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

from msgspec import Struct

from collab import outbox, spelling, wake
from collab.clock.own import wait_for
from collab.decide.delivery import route_to
from collab.decide.names import find_session, session_address
from collab.decide.plan import Plan
from collab.decide.snapshot import Session, Snapshot
from collab.doctor.events import NO_DOORBELL
from collab.doctor.findings import Finding, note, ok, problem, warning
from collab.doctor.gateways import START_WAITER
from collab.errors import CollabError
from collab.host.environment import own_session
from collab.host.hooks import Event
from collab.i18n import Phrase, _
from collab.model.mail import ACTED_ON, SCRIPT, Draft, Message, Route, State
from collab.places import Places
from collab.routes import turn_end
from collab.store import Store, messages, signals, waiters

# With the other checks, these keep the test under a minute.
_HOOK_SECONDS, _TURN_SECONDS = 6, 35
_POLL_SECONDS = 0.1
_EXPIRY_SECONDS = 600


class Trial(Struct):
    message: Message
    findings: list[Finding]
    # The calling session's turn has to end before there is more to say.
    pending: bool = False
    # Whether each fired during the test, and each route carried it.
    events: dict[str, bool] = {}
    routes: dict[str, bool] = {}


def choose_target(plan: Plan, typed: str | None) -> Session:
    """The session named, else the caller, else the only open main, else the only open session."""
    if named := typed or own_session():
        if session := find_session(plan, named):
            return session
        raise CollabError(_("There is no session {name}. `collabd sessions` lists them.", name=named))
    opened = [session for session in plan.snapshot.sessions.values() if session.is_open]
    mains = [team.main.session for team in plan.teams if team.main and team.main.session.is_open]
    if len(choices := mains or opened) != 1:
        raise CollabError(_("Name an open session with --session, or ask its agent to run this command."))
    return choices[0]


def begin(places: Places, db: Store, plan: Plan, target: Session) -> Trial:
    is_caller, now = target.id == own_session(), time.time()
    body = _("This is a test of delivery. Answer with one word, and do nothing else.")
    if is_caller:
        body = _(
            "This is the test that you started. Run `{command} doctor --live ID`, with this message's id,"
            " and show the user its output.",
            command=spelling.command(places, target.cwd),
        )
    draft = Draft(session_address(plan, target), body, SCRIPT, expires_at=now + _EXPIRY_SECONDS)
    sent = outbox.accept(db, draft, now)
    # Even if a tick lingers, since the doorbell is under test too.
    wake.poke(places)
    wake.ring(places)
    _wait(_HOOK_SECONDS, lambda: _has_fired(db, Event.FILE_CHANGED, now))
    if not is_caller:
        return finish(db, plan.snapshot, messages.stored(db, sent))
    by_hook = route_to(plan.snapshot, target) in (Route.TURN_END, Route.WAITER)
    # The Stop hook asks for mail only if a tick has told it to before the turn ends.
    message = wait_for(
        places,
        db,
        sent,
        _HOOK_SECONDS,
        lambda m: target.id in turn_end.expected(places) if by_hook else _was_looked_at(m),
    )
    text = Phrase("The test message {id} is stored, and arrives when this turn ends.", id=sent)
    step = Phrase(
        "End your turn now, and tell the user: if nothing follows in a minute,"
        " ask for `collabd doctor --live {id}`.",
        id=sent,
    )
    return Trial(message, [note("live", text, step)], pending=True)


def finish(db: Store, snapshot: Snapshot, message: Message) -> Trial:
    """Only watches. A tick of our own would hide hooks that do not work."""
    sent, since = message.id, message.created_at
    target = snapshot.session(message.to.session or message.session or "")
    # Mail that still waits for the caller cannot arrive while this command runs.
    patience = _HOOK_SECONDS if target.id == own_session() else _TURN_SECONDS
    _wait(patience, lambda: messages.stored(db, sent).state in (*ACTED_ON, State.FAILED, State.DEAD))
    message = messages.stored(db, sent)
    if message.state in ACTED_ON:
        _wait(_HOOK_SECONDS, lambda: _has_fired(db, Event.STOP, since))
    events = {str(event): _has_fired(db, event, since) for event in Event}
    routes = {str(route): route in _routes_taken(db, message) for route in Route}
    findings = [*_judge_events(events, message), *_judge_routes(routes), _judge(snapshot, message, target)]
    return Trial(message, findings, events=events, routes=routes)


def _was_looked_at(message: Message) -> bool:
    return message.reason is not None or message.state is not State.QUEUED


def _wait(seconds: float, done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)


def _has_fired(db: Store, event: Event, since: float) -> bool:
    return signals.last_fired(db).get(event, 0) >= since


def _routes_taken(db: Store, message: Message) -> set[str | None]:
    if message.state not in (*ACTED_ON, State.SEEN, State.FAILED):
        return set()
    woken = waiters.called_at(db, message.session or "") >= message.created_at
    return {message.route, Route.WAITER if woken else None}


def _judge_events(events: dict[str, bool], message: Message) -> Iterator[Finding]:
    if fired := [event for event, has_fired in events.items() if has_fired]:
        yield ok(
            "live-events", Phrase("These events fired during the test: {events}.", events=", ".join(fired))
        )
    if not events[Event.FILE_CHANGED]:
        text = Phrase("FileChanged did not fire, so a script's mail may wait for the next hook.")
        yield warning("live-events", text, NO_DOORBELL)
    if message.state in ACTED_ON and not events[Event.STOP]:
        text = Phrase("Stop has not fired, and mail can go at a turn's end only if it does.")
        yield warning(
            "live-events",
            text,
            Phrase("When the turn is over, run `collabd doctor --live {id}`.", id=message.id),
        )


def _judge_routes(routes: dict[str, bool]) -> Iterator[Finding]:
    if taken := [route for route, carried in routes.items() if carried]:
        others = ", ".join(route for route in routes if route not in taken)
        text = Phrase(
            "These routes work: {routes}. Not tried: {others}.", routes=", ".join(taken), others=others
        )
        yield ok("live-routes", text)


def _judge(snapshot: Snapshot, message: Message, target: Session) -> Finding:
    if message.state in ACTED_ON:
        took = f"{message.changed_at - message.created_at:.1f}"
        return ok(
            "live",
            Phrase(
                "{session} acted on the test message after {seconds} s.", session=target.label, seconds=took
            ),
        )
    why = message.reason or (
        Phrase("no tick has looked at it") if message.state is State.QUEUED else Phrase("no turn followed it")
    )
    text = Phrase("{session} has not acted on the test message: {why}.", session=target.label, why=why)
    remedy = Phrase("Type anything in that session, then run `collabd doctor --live {id}`.", id=message.id)
    if message.state is State.DEAD:
        remedy = Phrase("Open that session, and run `collabd doctor --live` again.")
    elif message.state is State.QUEUED and target.is_open and route_to(snapshot, target) is Route.TURN_END:
        remedy = START_WAITER
    return problem("live", text, remedy)
