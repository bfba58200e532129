"""Which queued mail goes now, to whom, and by which route."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from collab.decide import brakes
from collab.decide.actions import Action, AwaitTurnEnd, CallWaiter, Hold, Linger, Post
from collab.decide.snapshot import Activity, Session, Snapshot
from collab.decide.targets import Obstacle, blocked, for_want_of_a_password, locate
from collab.decide.teams import Teams
from collab.host.engines import Gateway
from collab.i18n import Phrase
from collab.model.mail import PROMPT_CHARS, Kind, Message, Origin, Route, State

_MAX_BATCH_CHARS = 32_000
_MAX_BATCH_MESSAGES = 50
_REFUSALS_BEFORE_ALERT = 3
# Time for a Stop hook that is on its way, or for a waiter to start.
UNREACHABLE_SECONDS = 60
_STOP_HOOK_SECONDS = 5


def deliver(snapshot: Snapshot, teams: Teams, mail: list[Message]) -> Iterator[Action]:
    queued = [message for message in mail if message.state is State.QUEUED]
    targets = {to: locate(snapshot, teams, to) for to in {message.to for message in queued}}
    breaker = brakes.Breaker(snapshot)
    waiting: defaultdict[str, list[Message]] = defaultdict(list)
    for message in queued:
        target = targets[message.to]
        if isinstance(target, Obstacle):
            yield from _hold(snapshot, [message], target, notices_count=message.to.role is not None)
        elif obstacle := brakes.forbidden(snapshot, teams, message, target) or breaker.check(message, target):
            yield from _hold(snapshot, [message], obstacle)
        elif message.not_before > snapshot.now and not message.refusals:
            yield Linger(Phrase("mail is waiting for its time"), at=message.not_before)
        else:
            waiting[target.id].append(message)
    # Mail that was lost in this pass is queued again first, so that the order is kept.
    in_flight = {m.session for m in snapshot.mail if m.state is State.POSTED and not snapshot.receipt(m)}
    for session_id, messages in waiting.items():
        yield from _to_session(
            snapshot, teams, snapshot.session(session_id), messages, session_id in in_flight
        )
    yield from brakes.full_queues(snapshot, queued)


def route_to(snapshot: Snapshot, session: Session, acp: bool = False) -> Route | None:
    """How an open session can be given mail. None while its gateway has not been asked."""
    gateway = session.engine.gateway if session.engine and snapshot.config.delivery.gateway else Gateway.NONE
    if gateway is Gateway.UNASKED:
        return None
    if gateway is Gateway.READY:
        return Route.GATEWAY
    if gateway is Gateway.OLD and session.named_by_hook and (acp or snapshot.config.delivery.acp):
        return Route.ACP
    return Route.WAITER if session.has_waiter else Route.TURN_END


def _hold(
    snapshot: Snapshot, messages: list[Message], obstacle: Obstacle, notices_count: bool = True
) -> Iterator[Action]:
    yield from (Hold(message, obstacle.reason) for message in messages)
    if any(_is_owed(m) and (notices_count or m.sender.origin is not Origin.COLLABD) for m in messages):
        yield Linger(Phrase("mail is held"))
        since = max([messages[0].created_at, *(engine.started_at for engine in snapshot.engines.values())])
        if obstacle.alert and max(0, snapshot.now - since) >= obstacle.normal_seconds:
            yield obstacle.alert


def _is_owed(message: Message) -> bool:
    return not message.quiet and message.kind is not Kind.REMINDER


def _to_session(
    snapshot: Snapshot, teams: Teams, session: Session, messages: list[Message], in_flight: bool
) -> Iterator[Action]:
    team = teams.of_session(session.id)
    team_key = team.key if team else messages[0].to.team
    route = route_to(snapshot, session, acp=any(message.acp for message in messages))
    by_hook = route in (Route.TURN_END, Route.WAITER)
    urgent = route is Route.GATEWAY and any(message.urgent for message in messages)
    # A session that an automation started closes when its turn ends, so its mail cannot wait for that.
    fleeting = route is Route.GATEWAY and any(one.session == session.id for one in snapshot.dispatches)
    obstacle = (
        _no_cause(messages, by_hook)
        or brakes.over_budget(snapshot, team_key, team.name if team else session.label, messages)
        or _not_now(snapshot, session, messages, team_key, in_flight and not urgent, by_hook)
    )
    if obstacle is None and by_hook:
        yield from _at_turn_end(snapshot, session, messages, team_key)
        return
    if obstacle is None and session.activity is Activity.WORKING and not (urgent or fleeting):
        obstacle = Obstacle(Phrase("{session} is in a turn", session=session.label))
        yield Linger(Phrase("mail waits for the end of a turn"), soon=True)
    if obstacle is None and session.engine and session.engine.barred:
        obstacle = for_want_of_a_password(Phrase("it waits for a tick that has the gateway's password"))
    if obstacle is None and route:
        yield from _post(session, route, team_key, messages)
    else:
        unasked = Obstacle(Phrase("the gateway of {session} has not been asked yet", session=session.label))
        yield from _hold(snapshot, messages, obstacle or unasked)


def _no_cause(messages: list[Message], by_hook: bool) -> Obstacle | None:
    if any(_is_owed(message) or (by_hook and message.kind is Kind.REMINDER) for message in messages):
        return None
    return Obstacle(Phrase("it is quiet, and goes with the next wake-up"))


def _not_now(
    snapshot: Snapshot, session: Session, messages: list[Message], team: str, in_flight: bool, by_hook: bool
) -> Obstacle | None:
    if session.unreadable:
        return Obstacle(session.unreadable)
    if session.activity is Activity.ASKING and snapshot.stopping != session.id:
        return Obstacle(Phrase("{session} is waiting for its user", session=session.label))
    if session.wedged:
        return Obstacle(Phrase("the window of {session} is wedged", session=session.label))
    if in_flight:
        return Obstacle(Phrase("earlier mail to {session} is still in flight", session=session.label))
    refused = max(messages, key=lambda message: message.not_before)
    if refused.not_before > snapshot.now and not by_hook:
        reason = Phrase(
            "the gateway of {session} did not take it; if this lasts, reopen that session",
            session=session.label,
        )
        return (
            blocked("refused", reason, team, session.id)
            if refused.refusals >= _REFUSALS_BEFORE_ALERT
            else Obstacle(reason)
        )
    return None


def _at_turn_end(
    snapshot: Snapshot, session: Session, messages: list[Message], team: str
) -> Iterator[Action]:
    yield AwaitTurnEnd(session)
    if snapshot.stopping == session.id:
        yield from _post(session, Route.TURN_END, team, messages)
        return
    just_called = snapshot.now - session.waiter_called_at < UNREACHABLE_SECONDS
    if session.activity is Activity.IDLE and session.has_waiter and any(map(_is_owed, messages)):
        ended = max(session.stopped_at, session.written_at)
        if messages[0].created_at < ended > snapshot.now - _STOP_HOOK_SECONDS:
            # The Stop hook is about to take it, and the waiter's exit would then start an empty turn.
            yield Linger(Phrase("mail waits for the end of a turn"), soon=True)
        else:
            yield CallWaiter(session)
    if session.activity is Activity.WORKING or session.has_waiter or just_called:
        obstacle = Obstacle(Phrase("it goes at the end of the turn of {session}", session=session.label))
    else:
        reason = Phrase(
            "{session} is idle and has neither gateway nor waiter; type anything in it", session=session.label
        )
        obstacle = blocked("unreachable", reason, team, session.id, patience=UNREACHABLE_SECONDS)
    yield from _hold(snapshot, messages, obstacle)


def _post(session: Session, route: Route, team: str, messages: list[Message]) -> Iterator[Action]:
    batch: list[Message] = []
    room = _MAX_BATCH_CHARS
    for message in sorted(messages, key=lambda message: message.kind is not Kind.BRIEF)[:_MAX_BATCH_MESSAGES]:
        room -= min(message.length, PROMPT_CHARS)
        if room < 0 or (batch and (message.alone or batch[0].alone)):
            break
        batch.append(message)
    yield Post(session, route, team, batch)
    yield Linger(Phrase("mail is in flight"), soon=True)
