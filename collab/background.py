"""Commands that stay in the background: when they must leave, and how `tickers.retire` finds them."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager

from collab import beacons, processes, tickers
from collab.places import Places
from collab.store import Store, signals


class Stay:
    """It ends when collabd is paused or replaced, or when the session's engine has gone."""

    def __init__(self, places: Places, db: Store, session: str | None) -> None:
        self._places, self._db, self.started_at = places, db, time.time()
        said = signals.current(db).get(session or "")
        # A sandbox may hide the engine, and that must not look like its end.
        self._engine = said.pid if said and said.pid and processes.is_alive(said.pid, said.named_at) else None

    def is_over(self) -> bool:
        orphaned = self._engine is not None and not processes.is_alive(self._engine, self.started_at)
        return orphaned or tickers.is_retired(self._places, self._db, self.started_at)


@contextmanager
def attending(places: Places) -> Iterator[None]:
    """`retire` waits until every waiter's beacon is out."""
    # The first free one, so that the files are used again and none has to be deleted.
    spares = (beacons.of_waiter(places, f"spare {number}") for number in itertools.count())
    beacon = next(spare for spare in spares if not spare.is_lit() and spare.light())
    try:
        yield
    finally:
        beacon.put_out()
