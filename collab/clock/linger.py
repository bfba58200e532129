"""A tick that stays: it keeps the clock, or stands by for the one that does."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time

from filelock import Timeout

from collab import beacons, journal, processes, tickers, wake
from collab.clock.lock import lock_of
from collab.interrupts import on_interrupt
from collab.model.mail import State
from collab.places import Places
from collab.spans import DAY
from collab.store import Store, facts
from collab.store import tickers as ticker_rows
from collab.store.facts import Fact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collab.clock.rest import Rest
    from collab.decide.plan import Plan
    from collab.tick import Tick

_STANDBY_SECONDS = 0.5
# For a look or a notification that is under way. One that takes longer is tried again by a later tick.
_LAST_ERRANDS_SECONDS = 10
# The host ends an async hook after 23 days.
_LIFETIME_SECONDS = 20 * DAY


def for_engine(places: Places, db: Store, engine: int, born_at: float) -> bool:
    """Linger, or stand by, while something is owed and the engine lives. False if there is no place."""
    if not tickers.enlist(db, engine):
        return False
    keeper = Keeper(places, db, engine, born_at)
    try:
        keeper.keep()
    finally:
        ticker_rows.remove(db, os.getpid())
    # Whoever found our place taken has relied on us, so look again now that it is free.
    if tickers.is_settled(places, db):
        return True
    if not keeper.must_leave() and not beacons.of_tick(places).is_lit():
        return for_engine(places, db, engine, born_at)
    if not tickers.is_retired(places, db, born_at):
        wake.summon(places)
    return True


class Keeper:
    """Runs the tick again and again. With no engine it is a service, which stays when nothing is owed."""

    def __init__(self, places: Places, db: Store, engine: int | None, born_at: float) -> None:
        self._places, self._db, self._engine, self._born_at = places, db, engine, born_at
        self._lock, self._beacon = lock_of(places), beacons.of_tick(places)
        self._tick: Tick | None = None
        self._signalled = False
        self._rest: Rest | None = None
        self._cleanup = contextlib.ExitStack()

    def must_leave(self) -> bool:
        if self._signalled or tickers.is_retired(self._places, self._db, self._born_at):
            return True
        if self._engine is None:
            return False
        return (
            not processes.is_alive(self._engine, self._born_at)
            or time.time() - self._born_at > _LIFETIME_SECONDS
        )

    def keep(self, max_ticks: int | None = None) -> int:
        """Returns how many ticks it made. A turn of standing by counts towards `max_ticks` too."""
        ticks = turns = 0
        with self._cleanup, on_interrupt(self._interrupt):
            self._cleanup.callback(self._let_go)
            while turns != max_ticks and not self.must_leave():
                turns += 1
                if not self._take_lock():
                    if self._is_done():
                        break
                    time.sleep(_STANDBY_SECONDS)
                    continue
                tick, work = self._own_tick(), time.process_time()
                plan = self._attempt(tick)
                ticks += 1
                if self._is_done():
                    break
                if plan and self._is_in_the_way(plan):
                    self._let_go()
                if turns != max_ticks:
                    work = time.process_time() - work
                    self._own_rest(tick).after(plan, work)
            if self._tick:
                self._tick.actor.errands.finish(_LAST_ERRANDS_SECONDS if self._engine is None else 1)
        return ticks

    def _is_done(self) -> bool:
        return self._engine is not None and tickers.is_settled(self._places, self._db)

    def _own_tick(self) -> Tick:
        from collab.tick import Tick

        self._tick = self._tick or Tick(self._places, self._db, own_engine=self._engine)
        return self._tick

    def _own_rest(self, tick: Tick) -> Rest:
        from collab.clock.rest import Rest

        self._rest = self._rest or self._cleanup.enter_context(Rest(tick, self.must_leave))
        return self._rest

    def _is_in_the_way(self, plan: Plan) -> bool:
        """A tick that cannot authenticate never keeps the lock from one that can."""
        barred = any(engine.barred for engine in plan.snapshot.engines.values())
        return barred and (
            not self._engine or any(message.state is State.QUEUED for message in plan.snapshot.mail)
        )

    def _attempt(self, tick: Tick) -> Plan | None:
        try:
            return tick.run()
        except (OSError, sqlite3.OperationalError):
            # A full disk or a locked store may pass, and the mail is safe meanwhile.
            journal.write_failure(self._places, "tick-failed")
            return None

    def _take_lock(self) -> bool:
        if not self._lock.is_locked:
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                return False
            facts.put(self._db, Fact.CLOCK_PID, os.getpid())
        self._beacon.light()
        return True

    def _let_go(self) -> None:
        self._beacon.put_out()
        self._lock.release(force=True)

    def _interrupt(self) -> None:
        self._signalled = True
        # Through the watcher: a handler that set the event itself could deadlock on the event's lock.
        wake.poke(self._places)
