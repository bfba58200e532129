"""The waiter route: a background command whose exit wakes its session."""

from __future__ import annotations

import os
import time

from collab import beacons, tickers, wake
from collab.places import Places
from collab.store import Store, wakeups

_POLL_SECONDS = 0.25


def wait(places: Places, db: Store, session: str, seconds: float | None = None) -> bool:
    """Return True when a tick calls, or False when the seconds are over or collabd is told to leave."""
    started, beacon = time.time(), beacons.of_waiter(places, session)
    lit, parent = False, os.getppid()
    try:
        while seconds is None or time.time() < started + seconds:
            # A second waiter in one session stays dark. To exit at once would cost the session a turn.
            if not lit and (lit := beacon.light()):
                wake.summon(places)
            if wakeups.waiter_called_at(db, session) > started:
                return True
            if tickers.is_retired(places, db, started) or os.getppid() != parent:
                return False
            time.sleep(
                _POLL_SECONDS
                if seconds is None
                else max(0, min(_POLL_SECONDS, started + seconds - time.time()))
            )
        return False
    finally:
        beacon.put_out()
