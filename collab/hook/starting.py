"""What an async hook does: leave its evidence, then start a tick if there can be anything for one to do."""

from __future__ import annotations

import time

from collab import beacons, processes, tickers, wake
from collab.hook.glance import may_be_member
from collab.host.hooks import Event, Hook
from collab.places import Places
from collab.store import Store, messages, signals


def on_event(places: Places, db: Store, hook: Hook, engine: int | None) -> None:
    """`engine` is given where the hook's shell has left us behind, so that it is no longer our parent."""
    born_at = time.time()
    engine = engine or processes.engine_above(direct_child=True) or _engine_at(places, hook.port)
    signals.record(db, hook, engine, born_at)
    if wake.is_paused(places):
        return
    if tickers.is_settled(places, db) and not messages.any_pending(db):
        # The usual hook: nothing is owed, and its session is in no team.
        if hook.event is Event.FILE_CHANGED or not may_be_member(places, db, hook):
            return
        # A member's turn only needs a tick that stays, and a pass would end in the same ring.
        if hook.event is Event.PROMPT and engine in signals.doorbells(db):
            wake.summon(places)
            return
    wake.poke(places)
    # No host may lose a prompt to us, so that hook never lingers.
    if engine and hook.event is not Event.PROMPT:
        from collab.clock import linger

        if linger.for_engine(places, db, engine, born_at):
            return
    if not beacons.of_tick(places).is_lit():
        from collab.clock.lock import once
        from collab.tick import Tick

        # A tick that the doorbell started must not ring it again.
        once(Tick(places, db, own_engine=engine), ring=hook.event is not Event.FILE_CHANGED)


def _engine_at(places: Places, port: int | None) -> int | None:
    """For a shell that hides its ancestors."""
    from collab.host import engines

    living = engines.find_all(places.home, {})[0].values()
    return next((engine.pid for engine in living if (engine.endpoint or "").endswith(f":{port}")), None)
