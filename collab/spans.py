"""Lengths of time, as people read them."""

from __future__ import annotations

from collab.i18n import Phrase

DAY = 86400
LONGEST = 10 * 365 * DAY


def span(seconds: float) -> Phrase:
    whole = max(0, round(seconds))
    if whole < 120:
        return Phrase("{count} s", count=whole)
    if whole < 2 * 3600:
        return Phrase("{count} min", count=whole // 60)
    if whole < 2 * DAY:
        return Phrase("{count} h", count=whole // 3600)
    return Phrase("{count} days", count=whole // DAY)
