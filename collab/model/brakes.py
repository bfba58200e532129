"""What the brakes count."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from collab.model.mail import Message, Origin
from collab.spans import DAY


class Exchange(Struct, frozen=True, gc=False):
    """A recent message that has left the queue."""

    sender: str | None
    recipient: str | None
    created_at: float
    changed_at: float


class Spent(Struct, frozen=True):
    wakeups: int = 0
    by_timers: int = 0


def counted_since(now: float, released_at: float) -> float:
    """A budget is for the last day, and `collabd resume` starts it afresh."""
    return max(now - DAY, released_at)


def by_timers_alone(batch: Iterable[Message]) -> bool:
    """Quiet mail only rides along."""
    return all(message.sender.origin is Origin.TIMER or message.quiet for message in batch)
