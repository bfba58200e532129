"""Which ticks may stay alive, and making them all leave."""

from __future__ import annotations

import os
import time

from collab import beacons, processes, wake
from collab.errors import CollabError
from collab.i18n import _
from collab.places import Places
from collab.store import Store, facts, open_store, tickers
from collab.store.facts import Fact

# The one that keeps the clock, and two that stand by for when its session closes.
MAX_TICKERS = 3
_RETIRE_SECONDS = 15


def living(db: Store) -> list[tickers.Ticker]:
    return [ticker for ticker in tickers.load(db) if processes.is_alive(ticker.pid, ticker.since)]


def enlist(db: Store, engine: int) -> bool:
    """Take one of the few places for a tick that stays, unless this engine already has one."""
    with db:
        alive = living(db)
        for ticker in set(tickers.load(db)) - set(alive):
            tickers.remove(db, ticker.pid)
        if len(alive) >= MAX_TICKERS or any(ticker.engine == engine for ticker in alive):
            return False
        tickers.add(db, tickers.Ticker(engine, os.getpid(), time.time()))
        return True


def is_settled(places: Places, db: Store) -> bool:
    """Whether a tick has found nothing owed, and nothing has happened since."""
    return facts.get(db, Fact.SETTLED) == wake.stamp(places)


def is_retired(places: Places, db: Store, started_at: float) -> bool:
    """Whether a process of ours that started then has been asked to leave."""
    return facts.get(db, Fact.RETIRED_AT) >= started_at or wake.is_paused(places)


def retire(places: Places) -> None:
    """Ask every tick and waiter to leave, and wait until they have. Nothing is killed."""
    if not os.path.exists(places.store):
        return
    db = open_store(places)
    try:
        facts.put(db, Fact.RETIRED_AT, time.time())
        wake.poke(places)
        leaving = living(db)
    finally:
        db.close()
    deadline = time.monotonic() + _RETIRE_SECONDS
    while any(processes.is_alive(ticker.pid, ticker.since) for ticker in leaving) or beacons.any_waiter(
        places
    ):
        if time.monotonic() > deadline:
            raise CollabError(_("A tick or waiter of collabd has not left. Close WorkBuddy, and try again."))
        time.sleep(0.05)
