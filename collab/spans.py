"""Lengths of time, as people type and read them."""

from __future__ import annotations

import re
from argparse import ArgumentTypeError

from collab.i18n import Phrase, _

DAY = 86400
_UNITS = {
    1: "s sec secs second seconds 秒 秒钟",
    60: "m min mins minute minutes 分 分钟",
    3600: "h hr hrs hour hours 时 小时 个小时",
    86400: "d day days 天",
    604800: "w week weeks 周",
}
_LONGEST = 10 * 365 * 86400


def parse_span(typed: str) -> float:
    """Seconds in `90`, `90s`, `1h30m` or `5分钟`. Fit to be an argparse type."""
    import unicodedata

    text = "".join(unicodedata.normalize("NFKC", typed).lower().split())
    parts = re.findall(r"([0-9]+(?:\.[0-9]+)?)([^0-9.]*)", text)
    units = {name: seconds for seconds, names in _UNITS.items() for name in names.split()}
    if len(parts) == 1:
        units[""] = 1
    if parts and "".join(map("".join, parts)) == text and all(unit in units for _count, unit in parts):
        total = sum(float(count) * units[unit] for count, unit in parts)
        if 0 < total <= _LONGEST:
            return total
    raise ArgumentTypeError(_("{typed} is not a length of time such as 90s, 5m or 1h30m", typed=repr(typed)))


def span(seconds: float) -> Phrase:
    whole = max(0, round(seconds))
    if whole < 120:
        return Phrase("{count} s", count=whole)
    if whole < 2 * 3600:
        return Phrase("{count} min", count=whole // 60)
    if whole < 2 * 86400:
        return Phrase("{count} h", count=whole // 3600)
    return Phrase("{count} days", count=whole // 86400)
