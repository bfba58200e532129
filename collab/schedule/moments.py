"""Points in time, as people type them."""

from __future__ import annotations

import calendar
import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from collab.errors import UsageError
from collab.i18n import _
from collab.numerals import with_digits
from collab.spans import LONGEST

_MAX_CHARS = 80
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_DAYS_AHEAD = {"today": 0, "今天": 0, "今日": 0, "tomorrow": 1, "明天": 1, "明日": 1, "后天": 2, "大后天": 3}
_SHORTHANDS = {
    "tonight": "today 晚上",
    "([今明])(?=[早晚夜])": r"\1天 ",
    "(?<!傍)晚(?!上)": "晚上",
    "早(?![上晨])": "早上",
    "[半深午]?夜[里间]?": "夜里",
    "noon": "12:00",
    "midnight": "晚上12:00",
}
# Until this hour, the small hours belong to the evening before.
_NIGHT_ENDS = {"晚上": 4, "夜里": 6}
# Anywhere else, 9:00-10:00 is a range.
_WESTERN_OFFSET = re.compile(r"\d{4}-\d\d?-\d\d?(?:t[\d:.]+| \d+:\d+:[\d.]+| [\d:.]+ )-\d")
_CLOCK = re.compile(
    r"(?:at )?(?P<part>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里)? ?(?:at )?(?<![0-9:])(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"|[点时](?:(?P<fen>\d{1,2})(?![0-9刻])分?|(?P<quarters>[13])刻|(?P<half>半)|[钟整])?|(?= ?[ap]\.?m))"
    r" ?(?:(?P<meridiem>[ap])\.?m\.?)?(?: ?(?P<offset>z\b|utc\b|[+-]\d\d:?\d\d))?"
)


def zone_named(name: str | None) -> tzinfo:
    """A zone whose `str()` is its name. With none given, the machine's."""
    from zoneinfo import ZoneInfo

    import tzlocal

    try:
        return ZoneInfo(name or tzlocal.get_localzone_name() or "")
    except (LookupError, ValueError, OSError):
        if name:
            raise UsageError(_("There is no time zone {name}. One is Asia/Shanghai.", name=name)) from None
        raise UsageError(
            _("This machine's time zone has no name. Give one, as in --tz Asia/Shanghai.")
        ) from None


def parse_moment(typed: str, zone: tzinfo, now: float, *, whole_day: bool = False) -> float:
    """The next such time. With `whole_day`, a date alone means the end of that day."""
    try:
        return _parse(typed, zone, now, whole_day)
    except (ValueError, OverflowError, OSError):
        raise UsageError(
            _(
                "{typed} is not a time such as 09:00, tomorrow 9am, 2027-03-05 14:30 or 明天下午3点.",
                typed=repr(typed[:_MAX_CHARS]),
            )
        ) from None


def _parse(typed: str, zone: tzinfo, now: float, whole_day: bool) -> float:
    if len(typed) > _MAX_CHARS:
        raise ValueError(typed)
    folded = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    text = _plain(folded)
    if clock := _CLOCK.search(text):
        if (clock["offset"] or "").startswith("-") and not _WESTERN_OFFSET.match(folded):
            raise UsageError(
                _(
                    "{typed} looks like a range. Give one time; an offset is written 2027-03-05T14:30-05:00.",
                    typed=repr(typed),
                )
            )
        since_midnight, zone = _since_midnight(clock), _offset(clock["offset"]) or zone
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    else:
        since_midnight = timedelta(days=1, seconds=-1)
    text, today = " ".join(text.replace(",", " ").split()), datetime.fromtimestamp(now, zone).date()
    days = _days(text, today, typed)
    if since_midnight.days and (not text or _DAYS_AHEAD.get(text) == 0):
        # After midnight, tonight is still the night that began yesterday.
        days.insert(0, today - timedelta(1))
    if not clock and not (whole_day and text):
        raise UsageError(_("{typed} has no time of day. Add one, such as 09:00.", typed=repr(typed)))
    for day in days:
        local = (datetime.combine(day, time()) + since_midnight).replace(tzinfo=zone)
        if local.timestamp() > now + LONGEST:
            raise UsageError(_("{typed} is over ten years away.", typed=repr(typed)))
        if local.replace(fold=1).timestamp() > now:
            return _only_once(local, typed)
    raise UsageError(_("{typed} is in the past.", typed=repr(typed)))


def _plain(text: str) -> str:
    for short, long in _SHORTHANDS.items():
        text = re.sub(short, long, text)
    text = re.sub(r"(?:周|星期|礼拜)([一二三四五六日天])", _weekday_name, text)
    text = with_digits(text)
    text = re.sub(r"(?<=\d) (?=[年月日号点时分])|(?<=[年月点时]) (?=\d)", "", text)
    return re.sub(r"(?<=\d)(?:t(?=\d)|st\b|nd\b|rd\b|th\b)", " ", text)


def _weekday_name(found: re.Match[str]) -> str:
    return f" {_WEEKDAYS[min('一二三四五六日天'.index(found[1]), 6)]} "


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, second = int(clock["hour"]), int(clock["second"] or 0)
    minute = (
        int(clock["minute"] or clock["fen"] or 0)
        + 15 * int(clock["quarters"] or 0)
        + 30 * bool(clock["half"])
    )
    if hour > (12 if clock["meridiem"] else 24) or minute > 59 or second > 59:
        raise ValueError(clock[0])
    night_ends = _NIGHT_ENDS.get(clock["part"], 0)
    small_hour = clock["meridiem"] == "a" if clock["meridiem"] else hour <= 12 and hour % 12 < night_ends
    if night_ends and small_hour:
        hour = hour % 12 + 24
    elif clock["meridiem"]:
        hour = hour % 12 + 12 * (clock["meridiem"] == "p")
    elif clock["part"] == "凌晨":
        hour %= 12
    elif hour < {"中午": 4, "下午": 12, "傍晚": 12, "晚上": 12, "夜里": 12}.get(clock["part"], 0):
        hour += 12
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _offset(text: str | None) -> tzinfo | None:
    if text in ("z", "utc"):
        return UTC
    if not text:
        return None
    offset = datetime.strptime(text, "%z").utcoffset() or timedelta()
    if abs(offset) > timedelta(hours=14):
        raise ValueError(text)
    return timezone(offset)


def _days(text: str, today: date, typed: str) -> list[date]:
    """The days that the text can mean, the nearest first."""
    if not text:
        return [today, today + timedelta(1)]
    if text in _DAYS_AHEAD:
        return [today + timedelta(_DAYS_AHEAD[text])]
    if found := re.fullmatch(r"(下个?|next|本|这个?|this|on)? ?([a-z]{3,})", text):
        ahead = _index(found[2], _WEEKDAYS) - today.weekday()
        if found[1] in ("下", "下个", "next"):
            return [today + timedelta(ahead + 7)]
        return [today + timedelta(ahead % 7), today + timedelta(ahead % 7 + 7)]
    if found := re.fullmatch(r"([1-9]|[12]\d|3[01])[日号]", text):
        coming = (today + timedelta(ahead) for ahead in range(63))
        return [one for one in coming if one.day == int(found[1])]
    year, month, day = _date_parts(text, typed)
    years = [year] if year else [today.year, today.year + 1]
    return [date(one, month, day) for one in years if year or day != 29 or month != 2 or calendar.isleap(one)]


def _date_parts(text: str, typed: str) -> tuple[int | None, int, int]:
    found = re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)[日号]?", text) or re.fullmatch(
        r"(\d{4})?(\d\d?)月(\d\d?)[日号]?", text
    )
    if found:
        return int(found[1] or 0) or None, int(found[2]), int(found[3])
    if found := re.fullmatch(r"(?:([a-z]{3,})\.? (\d\d?)|(\d\d?) ([a-z]{3,})\.?)(?: (\d{4}))?", text):
        return (
            int(found[5] or 0) or None,
            _index(found[1] or found[4], _MONTHS) + 1,
            int(found[2] or found[3]),
        )
    if found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}))?", text):
        month, day = sorted((int(found[1]), int(found[2])))
        if month != day <= 12:
            raise UsageError(
                _("In {typed}, either number could be the month. Write it as 2027-03-05.", typed=repr(typed))
            )
        return int(found[3] or 0) or None, month, day
    raise ValueError(text)


def _index(word: str, names: list[str]) -> int:
    return [name[: len(word)] for name in names].index(word)


def _only_once(local: datetime, typed: str) -> float:
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise UsageError(
            _(
                "The clocks change at {typed}, so it comes twice or not at all. Add an offset,"
                " such as +01:00.",
                typed=repr(typed),
            )
        )
    return local.timestamp()
