"""The grid of a job's slots. It never drifts, however late a run is."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from msgspec import Struct

from collab.model.jobs import Timing


class Due(Struct, frozen=True):
    slot: float
    missed: int
    next_at: float | None


def after(timing: Timing, at: float) -> Iterator[float]:
    """The slots later than `at`, up to `until`."""
    if timing.cron:
        slots = cron_after(timing.cron, timing.zone or "UTC", max(at, timing.first - 1))
    elif every := timing.every:
        steps = itertools.count(max(0, int((at - timing.first) // every)))
        slots = (timing.first + step * every for step in steps)
    else:
        slots = iter([timing.first])
    # In the hour that comes twice, cronsim can name a time in the first one.
    later = (slot for slot in slots if slot > at)
    return itertools.takewhile(lambda slot: timing.until is None or slot <= timing.until, later)


def cron_after(expression: str, zone: str, at: float) -> Iterator[float]:
    from datetime import datetime
    from zoneinfo import ZoneInfo

    from cronsim import CronSim, CronSimError

    try:
        moments = CronSim(expression, datetime.fromtimestamp(at, ZoneInfo(zone)))
    except CronSimError as error:
        raise ValueError(str(error)) from None
    return (moment.timestamp() for moment in moments)


def due(timing: Timing, first_unmet: float, now: float) -> Due:
    """The latest slot that has come, and how many before it were missed."""
    slot, missed = first_unmet, 0
    if timing.every:
        # Most of a long gap is crossed in one step.
        missed = max(0, int((min(now, timing.until or now) - slot) // timing.every) - 1)
        slot = timing.first + (round((slot - timing.first) / timing.every) + missed) * timing.every
    for later in after(timing, slot):
        if later > now:
            return Due(slot, missed, later)
        slot, missed = later, missed + 1
    return Due(slot, missed, None)


def coming(timing: Timing, next_at: float | None, fired: int, count: int) -> list[float]:
    if next_at is None:
        return []
    left = count if timing.times is None else min(count, timing.times - fired)
    return list(itertools.islice(itertools.chain([next_at], after(timing, next_at)), left))
