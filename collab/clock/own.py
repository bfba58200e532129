"""Ticks that a command runs itself, for when no hook will. They leave out what its shell must not do."""

from __future__ import annotations

import time
from collections.abc import Callable

from collab import beacons, wake
from collab.model.mail import Message, State
from collab.places import Places
from collab.store import Store, messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collab.decide.actions import Action
    from collab.decide.plan import Plan

_POLL_SECONDS = 0.05
# How long a waiting sender gives the host to start a tick before it runs one itself.
_OWN_TICK_SECONDS = 2.0


def wait_for(
    places: Places, db: Store, message_id: str, seconds: float, done: Callable[[Message], bool]
) -> Message:
    """Wait until the message is done or dead, or the time is over."""
    deadline, tick_at = time.monotonic() + seconds, time.monotonic() + _OWN_TICK_SECONDS
    while True:
        message = messages.stored(db, message_id)
        if done(message) or message.state is State.DEAD or time.monotonic() >= deadline:
            return message
        if time.monotonic() >= tick_at and not beacons.of_tick(places).is_lit():
            own_tick(places, db, deliver=True)
            tick_at = time.monotonic() + _OWN_TICK_SECONDS
        time.sleep(_POLL_SECONDS)


def own_tick(places: Places, db: Store, deliver: bool) -> Plan | None:
    from collab.decide.actions import CallWaiter, Chore, Post, Ring

    def only(action: Action) -> bool:
        # This may be an agent's shell that no one was asked about, so it runs no job's command.
        if isinstance(action, Chore):
            return not action.runs_commands
        return not isinstance(action, Ring) and (deliver or not isinstance(action, Post | CallWaiter))

    return _round(places, db, only)


def tell_now(places: Places, db: Store) -> None:
    """Call this after a commit that the person must hear of. With the app closed, no hook starts a tick."""
    if not wake.summon(places):
        from collab.decide.chores import Defer, Notify

        _round(places, db, lambda action: isinstance(action, Notify | Defer))


def _round(places: Places, db: Store, only: Callable[[Action], bool]) -> Plan | None:
    from collab.clock.lock import once
    from collab.tick import Tick

    return once(Tick(places, db, only=only), ring=False)
