from argparse import ArgumentTypeError
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collab.commands._spans import parse_span
from collab.errors import UsageError
from collab.model import slots
from collab.model.jobs import Timing
from collab.schedule.moments import parse_moment

SHANGHAI, NEW_YORK = ZoneInfo("Asia/Shanghai"), ZoneInfo("America/New_York")
# A Wednesday.
NOW = datetime(2027, 3, 3, 10, 0, tzinfo=SHANGHAI).timestamp()
SPELLINGS = {
    "2027-03-04 15:30": [
        "2027-03-04 15:30",
        "2027-03-04T15:30:00",
        "2027-03-04T07:30:00.000Z",
        "2027-03-04T09:30+02:00",
        "2027-03-04T02:30-05:00",
        "2027-03-04 02:30:00-05:00",
        "2027-03-04 02:30 -05:00",
        "4号15:30",
        "2027/3/4 3:30 PM",
        "2027.03.04 15:30",
        "２０２７－０３－０４　１５：３０",
        "2027年3月4日 15点30分",
        "2027 年 3 月 4 日下午 3 点半",
        "二〇二七年三月四日十五点三十分",
        "3月4号15:30",
        "明天下午三点半",
        "tomorrow at 3:30pm",
        "3:30pm tomorrow",
        "March 4th, 2027 15:30",
        "4 Mar 15:30",
        "thu 15:30",
        "周四下午3点半",
        "星期四15:30",
    ],
    "2027-03-04 09:00": ["09:00", "9am", "9点", "明早九点", "上午9点整", "早9点"],
    "2027-03-03 20:15": ["20:15", "今晚八点一刻", "tonight 8:15", "晚上8:15"],
    "2027-03-04 00:00": ["midnight", "今晚12点", "24:00", "12am", "明天凌晨12点"],
    "2027-03-04 20:00": ["明天晚8点", "明晚8点", "周四晚八点"],
    "2027-03-03 23:00": ["今夜11点", "夜里11点", "tonight 11pm"],
    "2027-03-04 02:00": ["夜里2点", "半夜两点", "今晚2点", "tonight 2am"],
    "2027-04-02 09:00": ["2号9点"],
    "2027-03-03 18:00": ["傍晚6点"],
    "2027-03-03 12:00": ["noon", "中午12点", "12pm"],
    "2027-03-08 09:00": ["下周一九点", "next monday 9am", "周一 9:00"],
    "2027-03-10 09:00": ["wednesday 9am"],
    "2027-03-25 09:00": ["25/03/2027 09:00", "3/25 9am"],
}


@pytest.mark.parametrize(
    ("meant", "typed"), [(meant, one) for meant, many in SPELLINGS.items() for one in many]
)
def test_a_time_however_it_is_typed(meant, typed):
    assert (
        parse_moment(typed, SHANGHAI, NOW)
        == datetime.fromisoformat(meant).replace(tzinfo=SHANGHAI).timestamp()
    )


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("04/05/2027 09:00", "could be the month"),
        ("2027-03-04", "no time of day"),
        ("2020-01-01 09:00", "in the past"),
        ("2027-02-30 09:00", "not a time"),
        ("25:00", "not a time"),
        ("9:00-10:00", "range"),
        ("明天9:00-18:00", "range"),
        ("2027-03-05 9:00-10:00", "range"),
        ("9:00+18:00", "not a time"),
        ("9999-12-31 23:59", "ten years"),
        ("soon", "not a time"),
        ("9", "not a time"),
        ("2027-11-07 01:30", "clocks change"),
        ("2027-03-14 02:30", "clocks change"),
    ],
)
def test_a_doubtful_time_is_refused_with_its_cause(typed, cause):
    with pytest.raises(UsageError, match=cause):
        parse_moment(typed, NEW_YORK, NOW)


@given(st.text("0123456789:-/ 点年月日十三周下午ampzt+", max_size=20))
def test_any_text_is_a_time_to_come_or_a_clear_error(typed):
    try:
        assert parse_moment(typed, SHANGHAI, NOW, whole_day=True) > NOW
    except UsageError as error:
        assert repr(typed) in str(error)


@given(st.floats(1, 5000), st.floats(0, 100_000))
def test_the_grid_never_drifts(every, late):
    due = slots.due(Timing(NOW, every), NOW, NOW + late)
    assert due.slot == NOW + due.missed * every <= NOW + late < due.next_at == NOW + (due.missed + 1) * every


def test_a_slot_that_the_clocks_skip_still_comes():
    before = datetime(2027, 3, 13, 12, tzinfo=NEW_YORK).timestamp()
    coming = islice(slots.after(Timing(0, cron="30 2 * * *", zone="America/New_York"), before), 2)
    assert [f"{datetime.fromtimestamp(at, NEW_YORK):%d %H:%M}" for at in coming] == ["14 03:00", "15 02:30"]


@pytest.mark.parametrize("typed", ["今晚2点", "晚上2点", "今夜两点", "tonight 2:00", "tonight 2am"])
def test_after_midnight_tonight_is_the_night_under_way(typed):
    now = datetime(2027, 3, 4, 0, 30, tzinfo=SHANGHAI).timestamp()
    assert parse_moment(typed, SHANGHAI, now) == now + 90 * 60


@pytest.mark.parametrize(
    ("typed", "minutes"),
    {
        **{"半小时": 30, "半个小时": 30, "五分钟": 5, "二十五分钟": 25, "两小时": 120, "一天": 1440},
        **{"10分钟后": 10, "一个半小时以后": 90, "一分半": 1.5, "一刻钟": 15, "一小时十分": 70},
    }.items(),
)
def test_a_span_in_chinese(typed, minutes):
    assert parse_span(typed) == minutes * 60


@pytest.mark.parametrize("typed", ["两三分钟", "一百秒", "半", "后"])
def test_a_doubtful_span_is_refused(typed):
    with pytest.raises(ArgumentTypeError):
        parse_span(typed)
