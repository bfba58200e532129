"""Lengths of time, and times past, as people type them."""

from __future__ import annotations

import re
import time
from argparse import ArgumentTypeError
from datetime import datetime, timedelta
from datetime import time as time_of_day

from collab.commands._parser import Parser
from collab.i18n import _
from collab.numerals import DIGIT, with_digits
from collab.spans import LONGEST

_UNITS = {
    1: "s sec secs second seconds 秒 秒钟",
    60: "m min mins minute minutes 分 分钟",
    900: "刻钟",
    3600: "h hr hrs hour hours 时 小时 个小时",
    86400: "d day days 天",
    604800: "w week weeks 周 星期 个星期",
}


def _from_chinese(text: str) -> str:
    # 两三分钟 is "two or three minutes", and is left to be refused.
    if re.search(f"{DIGIT}{{2}}", text):
        return text
    text = with_digits(re.sub("[以之]?后$", "", text))
    text = re.sub(r"([0-9]+)(?:个半(小时)|个?(小时|分钟|分|天)半$)", r"\1.5\2\3", text)
    return re.sub("^半(?=.)", "0.5", text)


def parse_span(typed: str) -> float:
    """Seconds in `90`, `90s`, `1h30m` or `五分钟`. Fit to be an argparse type."""
    import unicodedata

    text = "".join(unicodedata.normalize("NFKC", typed).lower().split())
    text = text if text.isascii() else _from_chinese(text)
    parts = re.findall(r"([0-9]+(?:\.[0-9]+)?)([^0-9.]*)", text)
    units = {name: seconds for seconds, names in _UNITS.items() for name in names.split()}
    if len(parts) == 1:
        units[""] = 1
    if parts and "".join(map("".join, parts)) == text and all(unit in units for _count, unit in parts):
        total = sum(float(count) * units[unit] for count, unit in parts)
        if 0 < total <= LONGEST:
            return total
    raise ArgumentTypeError(_("{typed} is not a length of time such as 90s, 5m or 1h30m", typed=repr(typed)))


def since_argument(parser: Parser, explanation: str) -> None:
    parser.add_argument("--since", metavar="WHEN", type=_past_moment, help=explanation)


def _past_moment(typed: str) -> float:
    now, text = time.time(), typed.strip().replace("：", ":")
    try:
        if "-" in text:
            at = datetime.fromisoformat(text).timestamp()
        elif ":" in text:
            today = datetime.combine(datetime.fromtimestamp(now), time_of_day.fromisoformat(text.zfill(5)))
            at = (today - timedelta(days=today.timestamp() > now)).timestamp()
        else:
            at = now - parse_span(text)
    except (ValueError, OverflowError, OSError, ArgumentTypeError):
        problem = _("{typed} is not a time such as 8h, 22:00 or 2026-03-01", typed=repr(typed))
        raise ArgumentTypeError(problem) from None
    if at > now:
        raise ArgumentTypeError(_("{typed} is in the future", typed=repr(typed)))
    return at
