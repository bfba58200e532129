"""Accepting mail, and following it."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable

from collab import beacons, processes, wake
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import SMALLEST_QUEUE_CAP, Draft, Message, State
from collab.places import Places
from collab.store import Store, messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collab.caller import Caller
    from collab.decide.plan import Plan

_POLL_SECONDS = 0.05
# How long a waiting sender gives the host to start a tick before it runs one itself.
_OWN_TICK_SECONDS = 2.0


def accept(db: Store, draft: Draft, now: float) -> str:
    """Store a message, or find the one that an earlier try stored. It is on disk when this commits."""
    with db:
        if earlier := messages.with_key(db, draft):
            if earlier.to != draft.to or messages.body(db, earlier) != draft.body:
                raise CollabError(
                    _(
                        "The key {key} was used for a different message, {id}. Nothing was stored;"
                        " use a new key.",
                        key=draft.key,
                        id=earlier.id,
                    )
                )
            return earlier.id
        waiting = messages.queue_length(db, draft.to)
        if waiting >= SMALLEST_QUEUE_CAP and waiting >= _queue_cap():
            raise CollabError(
                _(
                    "{count} messages already wait for {to}. Nothing was stored; see `collabd inbox`.",
                    count=waiting,
                    to=draft.to.name,
                )
            )
        return messages.add(db, draft, now)


@functools.cache
def _queue_cap() -> int:
    from collab.config import Config
    from collab.errors import Unreadable

    try:
        return Config.load().brakes.queue
    except Unreadable:
        return Config().brakes.queue


def obstacle(caller: Caller, message: Message) -> Phrase | None:
    """Why a message that has just been accepted cannot go yet, as far as that is known."""
    places, db = caller.places, caller.db
    seat, first = caller.seat_of(message.to), messages.head_of_queue(db, message.to)
    if message.state is not State.QUEUED:
        return message.reason
    if wake.is_paused(places):
        return Phrase("collabd is paused")
    if seat and seat.pid and processes.may_exist(seat.pid):
        return first.reason if first and not first.quiet else None
    if first and first.reason and not first.quiet and not (seat and seat.pid):
        return first.reason
    from collab.decide.targets import Obstacle, locate

    target = locate(caller.plan.snapshot, caller.plan.teams, message.to)
    # With nothing open no hook will run, and the person must still be told.
    if (
        isinstance(target, Obstacle)
        and target.alert
        and not target.normal_seconds
        and (plan := own_tick(places, db, deliver=False))
    ):
        target = locate(plan.snapshot, plan.teams, message.to)
    return target.reason if isinstance(target, Obstacle) else None


def follow(
    places: Places, db: Store, message_id: str, seconds: float, done: Callable[[Message], bool]
) -> Message:
    """Wait until the message is done or dead, or the time is over."""
    deadline, tick_at = time.monotonic() + seconds, time.monotonic() + _OWN_TICK_SECONDS
    while True:
        message = messages.get(db, message_id)
        assert message
        if done(message) or message.state is State.DEAD or time.monotonic() >= deadline:
            return message
        if time.monotonic() >= tick_at and not beacons.of_tick(places).is_lit():
            own_tick(places, db, deliver=True)
            tick_at = time.monotonic() + _OWN_TICK_SECONDS
        time.sleep(_POLL_SECONDS)


def own_tick(places: Places, db: Store, deliver: bool) -> Plan | None:
    from collab import linger
    from collab.decide.actions import Action, CallWaiter, Chore, Post, Ring
    from collab.tick import Tick

    def only(action: Action) -> bool:
        # This may be an agent's shell that no one was asked about, so it runs no job's command.
        if isinstance(action, Chore):
            return not action.runs_commands
        return not isinstance(action, Ring) and (deliver or not isinstance(action, Post | CallWaiter))

    return linger.once(Tick(places, db, only=only), ring=False)
