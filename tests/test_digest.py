import time
from datetime import datetime

import pytest

from collab.i18n import verbatim
from collab.model.alerts import Alert, Level
from collab.model.approvals import Approval
from collab.model.jobs import Run, RunState
from collab.model.mail import Address
from collab.store import alerts, approvals, runs
from tests.fakehost import PASSWORD
from tests.history import DAY, finished, led_team, team_of

SECTIONS = ("needs", "done", "stuck", "missed", "cost")


def texts(world, section, *argv):
    return [entry["text"] for entry in world.ask("digest", *argv, password=PASSWORD)[section]]


def test_a_home_with_no_store_has_an_empty_digest_and_stays_empty(world):
    home = world.root / "fresh"
    home.mkdir()
    assert "Nothing needs you." in world.run("digest", "--home", home).out
    assert "No messages." in world.run("log", "--home", home).out
    assert list(home.iterdir()) == []


def test_a_night_is_sorted_into_its_sections(world, monkeypatch):
    main, api, web = led_team(world, "api", "web")
    for title in ("schema", "checkout"):
        world.ask("task", "add", title, "--owner", "api", session=main)
    world.ask("task", "done", "t1", "12 tests pass", session=api)
    world.ask("task", "accept", "t1", session=main)
    world.ask("task", "block", "t2", "缺少密钥", session=api)
    web.close()
    world.deliver("web", "anyone there?")
    world.passes(400)
    world.tick()
    world.tick()
    digest = world.ask("digest", password=PASSWORD)
    assert [entry["link"] for entry in digest["needs"]] == [f"workbuddy://chat/{web.id}"]
    assert texts(world, "done") == ["Messages acted on: 1", "t1 schema"]
    assert texts(world, "stuck") == [
        "t2 checkout is blocked",
        "Messages that web has not taken up for 6 min: 1",
    ]
    assert digest["stuck"][0]["detail"] == "缺少密钥"
    assert [entry["count"] for entry in digest["cost"]] == [len(main.posts)]
    monkeypatch.setenv("COLLABD_LANG", "zh")
    chinese = world.ask("digest", password=PASSWORD)
    assert [chinese[name] for name in SECTIONS] == [digest[name] for name in SECTIONS]


def test_mail_that_has_only_just_been_sent_is_not_stuck(world):
    led_team(world)
    world.send("main", "hello")
    assert texts(world, "stuck") == []


def test_open_work_is_listed_however_old_and_finished_work_only_since(world):
    main, _api = led_team(world, "api")
    world.ask("task", "add", "forgotten", session=main)
    world.ask("ask", "api", "which port?", session=main)
    for _round in range(3):
        world.tick()
    world.passes(3 * DAY)
    finished(world, age=7200)
    assert texts(world, "stuck", "--since", "1h") == [
        "t1 forgotten has been ready for 3 days, and is not taken",
        "Questions that api has left open for 3 days: 1",
    ]
    assert texts(world, "done", "--since", "1h") == []
    assert texts(world, "done", "--since", "3小时") == ["Messages acted on: 1"]


def test_what_was_missed(world):
    led_team(world)
    team, now = team_of(world), time.time()
    for state, missed in ((RunState.DONE, 3), (RunState.SKIPPED, 0), (RunState.FAILED, 0)):
        to = Address(team, "main", None)
        runs.add(world.db, Run(to=to, name="ci", slot=now - 60, state=state, missed=missed, ended_at=now))
    asked = {"team": team, "role": None, "session": None, "asker": "main", "asked_at": now - 2 * DAY}
    approvals.save(world.db, Approval(id="p-1", action="deploy", expires_at=now - 5, **asked))
    minor = Alert(kind="minor", cause="", text=verbatim("kept quiet"), level=Level.DIGEST, standing=False)
    alerts.add(world.db, minor, now - 10)
    alerts.add(world.db, Alert(kind="stalled", cause="", text=verbatim("it stalled")), now - 900)
    alerts.clear(world.db, "stalled", "", now - 300)
    assert sorted(texts(world, "missed")) == [
        "Approval p-1 ran out: deploy",
        "Failed runs of ci: 1",
        "Over after 10 min: it stalled",
        "Skipped runs of ci: 1",
        "Slots of ci that passed with no tick: 3",
        "kept quiet",
    ]
    assert texts(world, "done") == ["Runs of ci: 1"]


def test_it_fits_one_screen_unless_all_is_asked_for(world):
    [main] = led_team(world)
    for number in range(1, 31):
        world.ask("task", "add", f"\x1b[2J job {number}", session=main)
        world.ask("task", "block", f"t{number}", "why " * 100, session=main)
    out = world.run("digest").out
    assert len(out.splitlines()) < 24
    assert max(map(len, out.splitlines())) < 110
    assert "and 25 more" in out
    assert "\x1b" not in out
    assert world.run("digest", "--all").out.count("is blocked") == 30


def test_since_takes_a_date_or_the_latest_such_time_of_day(world):
    assert world.ask("digest", "--since", "2020-03-01 22:00")["since"] == datetime(2020, 3, 1, 22).timestamp()
    for typed, wanted in (("0:00", "00:00"), ("23：59", "23:59")):
        since = world.ask("digest", "--since", typed)["since"]
        assert time.strftime("%H:%M", time.localtime(since)) == wanted
        assert 0 <= time.time() - since <= DAY + 3600


@pytest.mark.parametrize("typed", ["", "yesterday", "25:00", "2020-13-01", "2999-01-01", "0001-01-01"])
def test_a_bad_since_is_a_usage_error(world, typed):
    done = world.run("digest", "--since", typed)
    assert (done.code, repr(typed) in done.err) == (2, True)


def test_long_findings_leave_status_and_digest_one_screen(world):
    led_team(world)
    action = f"drop {'x' * 280} now"
    world.ask("approval", "ask", action)
    for number in range(10):
        world.ask("notify", "--level", "major", f"start{number} {'长' * 1900} end{number}")
    for command in ("status", "digest"):
        out = world.run(command).out
        assert len(out) < 2000 and action in out and "长 end" in out and " more: " in out
    for command in (["inbox"], ["digest", "--all"]):
        assert world.run(*command).out.count("长" * 1900) == 10


def test_status_says_from_when_it_counts_wake_ups(world):
    led_team(world)
    world.ask("resume")
    assert "wake-ups since the resume at" in world.run("status").out
    world.passes(DAY + 1)
    assert "wake-ups in the last day" in world.run("status").out
