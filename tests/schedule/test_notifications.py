import subprocess
import sys
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import pytest

from collab.model.notifications import NotificationState
from collab.notify import desktop, targets
from collab.store import notifications
from tests.schedule.conftest import after, go_to_hour


def major(world, text):
    world.ask("notify", "--level", "major", text)


def test_each_level_goes_to_its_place_once(world, main, phone):
    Path(world.places.board).write_text("")
    for level in ("major", "major", "minor", "silent"):
        world.ask("notify", "--level", level, f"a {level} thing", session=main)
        world.tick()
    [body] = phone.bodies
    assert "a major thing" in body and f"workbuddy://chat/{main.id}" in body and "board.html" in body
    assert [item["level"] for item in world.alerts("finding")] == ["notify", "digest"]


def test_the_quota_moves_the_surplus_to_the_digest_and_alerts_pass(world, main, phone):
    phone.configure("per_day = 2")
    go_to_hour(world, 12)
    for number in range(3):
        major(world, f"finding {number}")
    world.ask("approval", "ask", "drop the table")
    assert len(phone.bodies) == 3 and "drop the table" in phone.bodies[2]
    assert [str(item.alert.text) for item in notifications.digest_since(world.db, 0)] == ["finding 2"]
    go_to_hour(world, 1)
    major(world, "a new day")
    assert "a new day" in phone.bodies[3]


@pytest.mark.parametrize(("hour", "sent"), [(21, 1), (23, 0), (7, 0), (9, 1)])
def test_quiet_hours(world, main, phone, hour, sent):
    phone.configure('quiet_hours = "２２：００～８"')
    go_to_hour(world, hour)
    major(world, "news")
    assert (len(phone.bodies), len(notifications.digest_since(world.db, 0))) == (sent, 1 - sent)


def test_bad_quiet_hours_are_named(world, phone):
    phone.configure('quiet_hours = "at night"')
    assert "22:00-08:00" in world.run("notify", "--test").err


def test_a_failing_notifier_loses_nothing_and_its_url_is_kept_nowhere(world, main, phone, caplog):
    phone.status = 500
    major(world, "news")
    for _hour in range(6):
        plan = after(world, 3600)
    assert len(world.alerts("notifier-failed")) == len(world.alerts("finding")) == 1 and not plan.owed
    shown = world.run("--tick", "--dry-run").out + world.run("notify", "--test").out + caplog.text
    assert "failed" in shown and "secret-token" not in shown + "".join(world.db.iterdump())
    phone.status = 200
    after(world, 3600)
    after(world, 3600)
    assert len(phone.bodies) == 1 and "news" in phone.bodies[0] and not world.alerts("notifier-failed")


def test_a_scripts_send_with_the_app_closed_notifies(world, main, phone):
    worker = world.session("[协作]-[shop]-api")
    world.tick()
    main.close()
    worker.close()
    world.send("main", "anyone?")
    world.send("api", "anyone?")
    assert [main.id in phone.bodies[0], worker.id in phone.bodies[1]] == [True, True]


def test_patience_is_honoured_while_the_app_is_open(world, main, phone):
    world.session("[协作]-[shop]-api").close()
    world.deliver("api", "anyone?")
    after(world, 590)
    assert world.alerts("not-live") and phone.bodies == []
    after(world, 11)
    assert len(phone.bodies) == 1


def test_a_cause_that_keeps_coming_back_is_told_once_an_hour(world, main, phone):
    world.session()
    for _round in range(3):
        main.close()
        world.deliver("main", "anyone?")
        world.hook("FileChanged", main.open())
        after(world, 60)
        world.tick()
    assert sum("is not open" in body for body in phone.bodies) == 1


def test_a_finding_cannot_mention_the_whole_group(world, main, phone):
    major(world, '<at user_id="all">x</at> <@all> \x1b[2J' + "长" * 1500)
    assert (
        not any(part in phone.bodies[0] for part in ("<at", "<@", "\x1b"))
        and len(phone.bodies[0].encode()) < 2048
    )


def test_a_machine_with_no_desktop_raises_no_alarm(world, main, monkeypatch):
    world.configure("[notify]\ndesktop = true")
    monkeypatch.setattr(desktop, "sys", mock.Mock(platform="linux"))
    monkeypatch.setenv("PATH", str(world.root))
    major(world, "news")
    assert not after(world, 120).owed and [item["kind"] for item in world.alerts()] == ["finding"]


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_the_desktop_gets_text_as_data(platform, monkeypatch):
    text = "-\" & do shell script 'x' $(y) <b>"
    monkeypatch.setattr(desktop, "sys", mock.Mock(platform=platform))
    monkeypatch.setenv("CODEBUDDY_GATEWAY_PASSWORD", "a-password")
    with mock.patch.object(subprocess, "run") as run:
        assert desktop.show("collabd", text, "workbuddy://chat/1") is NotificationState.SENT
    argv, env = run.call_args.args[0], run.call_args.kwargs["env"]
    assert "a-password" not in env.values() and not any("$(y)" in word for word in argv[:-1])
    if platform == "win32":
        toast = ElementTree.fromstring(env["COLLABD_TOAST"])
        assert [*toast.itertext()] == ["collabd", text] and toast.get("launch") == "workbuddy://chat/1"
    else:
        assert argv[-3] == "--" and "$(y)" in argv[-1]


def test_a_pass_imports_no_heavy_library():
    code = "import sys, collab.tick; print({'apprise', 'cronsim', 'zoneinfo', 'tzlocal'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_new_text_under_a_key_replaces_the_item_and_the_same_text_is_a_retry(world, main, phone):
    phone.configure("per_day = 2")
    go_to_hour(world, 12)
    for text in ("up 10%", "up 10%", "up 400%", "up 400%", "up 500%", "up 500%"):
        world.ask("notify", "--level", "major", "--key", "price", text)
        assert [item["text"] for item in world.alerts("finding")] == [text]
    assert [body.split("\n")[0] for body in phone.bodies] == ["up 10%", "up 400%"]
    world.ask("notify", "--level", "minor", "--key", "price", "down again")
    world.ask("notify", "--level", "silent", "--key", "price", "looked")
    assert [item["text"] for item in world.alerts("finding")] == ["down again"]


@pytest.mark.parametrize(
    ("address", "parsed"),
    [
        (
            "https://open.feishu.cn/open-apis/bot/v2/hook/0a1B-22",
            {"secure_protocol": "feishu", "token": "0a1B-22"},
        ),
        ("https://oapi.dingtalk.com/robot/send?access_token=ab12", {"token": "ab12", "secret": None}),
        ("https://oapi.dingtalk.com/robot/send?access_token=ab12&secret=SEC3", {"secret": "SEC3"}),
        ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=0a1b-22", {"key": "0a1b-22"}),
    ],
)
def test_a_bots_own_address_is_a_target(address, parsed):
    [service] = targets.notifier(address)
    assert {name: getattr(service, name) for name in parsed} == parsed


@pytest.mark.parametrize("url", ["feishu://abc", "dingtalk://abc", "wecombot://abc"])
def test_a_refusal_that_comes_with_status_200_is_a_failure(phone, monkeypatch, url):
    service = type(targets.notifier(url)[0])
    monkeypatch.setattr(service, "notify_url", f"http://127.0.0.1:{phone.server.server_port}/")
    outcomes = []
    for code in (0, 19024):
        phone.answer = b'{"errcode": %d, "code": %d}' % (code, code)
        outcomes.append(targets.post(url, "collabd", "你好"))
    assert outcomes == [True, False] and len(phone.bodies) == 2


def test_a_target_that_is_no_url_is_named_as_such(world):
    world.configure('[notify]\ndesktop = false\ntargets = ["typo/secret-token"]')
    done = world.run("notify", "--test")
    assert done.code == 1 and "target 1: it names no known service" in done.out
