"""Being found by `tickers.retire`, which waits until every waiter's beacon is out."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

from collab import beacons
from collab.places import Places


@contextmanager
def attending(places: Places) -> Iterator[None]:
    # The first free one, so that the files are used again and none has to be deleted.
    spares = (beacons.of_waiter(places, f"spare {number}") for number in itertools.count())
    beacon = next(spare for spare in spares if not spare.is_lit() and spare.light())
    try:
        yield
    finally:
        beacon.put_out()
