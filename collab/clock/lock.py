"""The lock that lets one tick run at a time, and a single round under it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from collab import beacons, wake
from collab.places import Places

if TYPE_CHECKING:
    from collab.decide.plan import Plan
    from collab.tick import Tick

# A tick that does not linger holds the lock for less than this.
_LOCK_SECONDS = 5


def lock_of(places: Places) -> FileLock:
    # Deleting the file would send it to the desktop's Recycle Bin, which ends a process that does so often.
    return FileLock(places.lock, mode=0o600, preserve_lock_file=True)


def once(tick: Tick, ring: bool = True) -> Plan | None:
    """One round, if no tick lingers. None if it was left to the holder of the lock."""
    places = tick.places
    if beacons.of_tick(places).is_lit():
        wake.poke(places)
        return None
    try:
        with lock_of(places).acquire(timeout=_LOCK_SECONDS, cancel_check=beacons.of_tick(places).is_lit):
            plan = tick.run_to_end()
    except Timeout:
        wake.poke(places)
        return None
    if ring and (plan.owed or wake.stamp(places) != tick.stamp):
        wake.summon(places)
    return plan
