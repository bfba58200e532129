"""The wake-ups that count against a team."""

from __future__ import annotations

from msgspec import Struct

from collab.spans import DAY


class Spent(Struct, frozen=True):
    wakeups: int = 0
    by_timers: int = 0


def counted_since(now: float, released_at: float) -> float:
    """A budget is for the last day, and `collabd resume` starts it afresh."""
    return max(now - DAY, released_at)
