"""The waiter route: a background command whose exit wakes its session."""

from __future__ import annotations

import time

from collab import beacons, wake
from collab.background import Stay
from collab.places import Places
from collab.store import Store, waiters

_POLL_SECONDS = 0.25


def wait(places: Places, db: Store, session: str) -> bool:
    """Return True when a tick calls, or False when told to leave."""
    stay, beacon, lit = Stay(places, db, session), beacons.of_waiter(places, session), False
    try:
        while not stay.is_over():
            # A second waiter in one session stays dark. To exit at once would cost the session a turn.
            if not lit and (lit := beacon.light()):
                waiters.start(db, session, stay.started_at)
                wake.summon(places)
            if waiters.called_at(db, session) > stay.started_at:
                return True
            time.sleep(_POLL_SECONDS)
        return False
    finally:
        beacon.put_out()
