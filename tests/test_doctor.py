import contextlib
import json
import os
import shutil
import sqlite3
import sys
import time
from pathlib import Path

import pytest

from collab import journal
from collab.layout import Layout
from collab.places import config_file
from tests.fakehost import PASSWORD

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="Git Bash hangs under Wine")


def doctor(world, *argv, command="doctor", **options):
    done = world.run(command, "--json", *argv, **{"password": PASSWORD, **options})
    found = json.loads(done.out)
    assert found["ok"] == (done.code == 0)
    assert all(f["remedy"] for f in found["findings"] if f["verdict"] in ("warning", "problem"))
    return found


def said(found, check, verdict):
    """Each such finding's text and remedy."""
    chosen = (f for f in found["findings"] if (f["check"], f["verdict"]) == (check, verdict))
    return "\n".join(f"{finding['text']} {finding['remedy']}" for finding in chosen)


def write_settings(world, **values):
    (world.home / "settings.json").write_text(json.dumps(values), encoding="utf-8")


@pytest.fixture
def main(world):
    session = world.session("[主控] 机密项目")
    session.turn()
    world.hook("Stop", session)
    return session


@needs_shell
def test_a_sound_installation_passes_and_the_trial_of_the_hook_leaves_no_evidence(world, main):
    world.ask("install")
    before = list(world.db.iterdump())

    found = doctor(world, session=main)

    assert {f["verdict"] for f in found["findings"]} == {"ok", "note"}
    assert said(found, "hook-line", "ok") and said(found, "gateway", "ok") and said(found, "store", "ok")
    assert "Stop last fired" in said(found, "events", "ok")
    assert "SessionStart has never fired" in said(found, "events", "note")
    assert list(world.db.iterdump()) == before
    assert main.posts == []


@needs_shell
@pytest.mark.parametrize(("script", "text"), [("start", "import no_such_module"), ("hook", "")])
def test_a_hook_that_exits_0_and_does_nothing_is_a_problem(world, script, text):
    world.ask("install")
    Path(getattr(Layout(world.places), script)).write_text(text, encoding="utf-8")
    finding = said(doctor(world), "hook-line", "problem")
    assert "collabd install" in finding and text.removeprefix("import ") in finding


def test_a_hook_line_that_was_edited_is_reported_and_not_run(world):
    world.ask("install")
    file = world.home / "settings.json"
    file.write_text(file.read_text("utf-8").replace("answer;", "answer;: >ran;"), encoding="utf-8")
    assert "out of date" in said(doctor(world), "hooks", "problem")
    assert not (world.workspace / "ran").exists()


@pytest.mark.parametrize(
    ("values", "verdict", "words"),
    [
        ({}, "problem", "not installed"),
        ({"disableAllHooks": True}, "problem", "turned off"),
        ({"enabledPlugins": {"collabd@local": True}}, "note", "from the plugin"),
    ],
)
def test_settings(world, values, verdict, words):
    write_settings(world, **values)
    assert words in said(doctor(world), "hooks", verdict)


def test_another_copy_is_named_without_its_command_line(world):
    write_settings(world, hooks={"Stop": [{"hooks": [{"command": f"PW={PASSWORD} python collabd.py"}]}]})
    found = doctor(world)
    assert "another copy" in said(found, "copies", "warning")
    assert PASSWORD not in json.dumps(found)


def test_a_missing_home_is_not_created_and_the_others_are_listed(world):
    Path(os.path.expanduser("~/.workbuddy-ai")).mkdir()
    found = doctor(world, "--home", world.root / "nowhere")
    assert said(found, "home", "problem") and ".workbuddy-ai" in said(found, "home", "note")
    assert not (world.root / "nowhere").exists()


def test_every_broken_file_is_reported_at_once(world, main):
    world.roles_file.write_text('{\n"teams": oops}', encoding="utf-8")
    world.configure("[brakes]\nqeue = 1")
    (world.home / "settings.json").write_text("{,", encoding="utf-8")
    (world.home / "workbuddy.db").write_bytes(b"not a database" * 100)
    shutil.rmtree(world.places.doorbell)

    found = doctor(world)

    assert "line 2" in said(found, "registry", "problem")
    assert "qeue" in said(found, "config", "problem")
    assert "settings.json" in said(found, "hooks", "problem")
    assert "workbuddy.db" in said(found, "host-format", "problem")
    assert os.path.isdir(world.places.doorbell)


def test_a_damaged_store_is_left_alone_and_still_gives_a_report(world):
    store = world.root / "other" / "collab" / "store.db"
    store.parent.mkdir(parents=True)
    store.write_bytes(b"not a database" * 100)
    home = ("--home", store.parents[1])
    assert "move the store.db files" in said(doctor(world, *home), "store", "problem")
    assert world.ask("doctor", "--report", *home)["findings"]
    assert store.read_bytes() == b"not a database" * 100


def test_a_locked_store(world, monkeypatch):
    monkeypatch.setattr("collab.store._BUSY_SECONDS", 0)
    with contextlib.closing(sqlite3.connect(world.places.store)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Close the program" in said(doctor(world), "store", "problem")


def test_gateways(world, main):
    assert "only hooks and agents have" in said(doctor(world, password=None), "gateway", "note")
    assert "refuses" in said(doctor(world, password="wrong"), "gateway", "problem")
    main.engine.server.shutdown()
    main.engine.server.server_close()
    assert "does not answer" in said(doctor(world), "gateway", "problem")


def test_a_member_that_cannot_be_woken(world):
    world.session("[主控]", gateway=False)
    assert "collabd wait" in said(doctor(world), "route", "warning")


def test_hooks_that_have_stopped_firing(world, main):
    world.passes(3600)
    assert not said(doctor(world), "events", "problem")
    main.turn()
    assert "since the last hook fired" in said(doctor(world), "events", "problem")


def test_an_empty_home_is_not_called_sound(world):
    found = doctor(world)
    assert all(said(found, check, "warning") for check in ("events", "gateway", "transcripts"))


@pytest.mark.parametrize(
    "line",
    [b'{"kind": "turn"}\n', b'{"type": "turn", "words": "%s"}\n' % (b"x" * 999)],
    ids=["untyped", "new-type"],
)
def test_a_transcript_in_a_new_format_is_a_problem_even_with_no_role(world, line):
    session = world.session(open=False)
    session.append(line * 20)
    assert session.id in said(doctor(world), "host-format", "problem")


def test_a_pid_file_in_a_new_format(world, main):
    main.engine.pid_file.write_text('{"endpoint": {"port": 1}}', encoding="utf-8")
    assert main.engine.pid_file.name in said(doctor(world), "host-format", "problem")
    assert world.ask("doctor", "--report")["strange_pid_files"] == [{"endpoint:dict": 1}]


def test_transcripts_that_have_moved(world, main):
    main.transcript.rename(world.home / "elsewhere.jsonl")
    world.passes(10)
    assert "not where collabd looks" in said(doctor(world), "host-format", "problem")


def test_hook_input_in_a_new_format(world):
    world.hook("Stop", world.session(), session_id=None)
    assert "their input" in said(doctor(world), "host-format", "problem")


def test_the_report_holds_nothing_private(world, main):
    main.engine.on_reply = lambda text: (main.user(text), main.fails("private error"))[0]
    world.deliver("main", "private body")
    main.write(type="new-record", words="private words", **{"/private/path": 1})
    world.configure('[notify]\ndesktop = "tgram://private-token/1"')
    try:
        raise ValueError("private value")
    except ValueError:
        journal.write_failure(world.places, "hook-failed")

    bundle = world.ask("doctor", "--report", session=main)

    text = json.dumps(bundle, ensure_ascii=False)
    assert not [
        word for word in ("private", "机密", "shop", PASSWORD, main.id, world.root.name) if word in text
    ]
    assert bundle["mail"]["failed"] >= 1
    assert bundle["failures"][-1]["exceptions"] == ["ValueError"]
    assert any("type=new-record words:str" in shape for shape in bundle["sessions"][0]["shapes"])


@pytest.fixture
def waiting(world, monkeypatch):
    """Whenever the command sleeps, its clock moves on and the functions in this list play the host."""
    host, slept, monotonic = [], [0], time.monotonic

    def sleep(_seconds):
        slept[0] += 1
        for act in host:
            act()

    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + slept[0])
    monkeypatch.setattr(time, "sleep", sleep)
    return host


def test_live_where_the_doorbell_never_rings_but_a_tick_lingers(world, main, waiting):
    world.passes(1)
    waiting += [world.tick, lambda: world.hook("Stop", main)]
    found = doctor(world, "--live")
    assert said(found, "live", "ok") and "FileChanged did not fire" in said(found, "live-events", "warning")
    assert [route for route, works in found["live"]["routes"].items() if works] == ["gateway"]
    assert main.copies("a test of delivery") == 1


def test_live_does_not_deliver_for_hooks_that_are_dead(world, main, waiting):
    found = doctor(world, "--live")
    assert "no tick has looked at it" in said(found, "live", "problem")
    assert main.posts == [] and not any(found["live"]["routes"].values())


def test_live_is_not_fooled_by_a_gateway_that_lies(world, main, waiting):
    main.engine.on_reply = lambda text: None
    waiting.append(world.tick)
    found = doctor(world, "--live")
    assert said(found, "live", "problem") and not any(found["live"]["routes"].values())


def test_live_in_a_chat_has_two_halves(world, main, waiting):
    world.passes(2)
    main.user("check collabd")
    first = doctor(world, "--live", session=main)
    assert first["live"]["pending"] and "End your turn" in said(first, "live", "note")
    assert main.posts == []

    main.says()
    world.hook("Stop", main)
    world.tick()
    assert said(doctor(world, "--live", first["live"]["id"], session=main), "live", "ok")


def test_live_never_guesses_a_session(world, waiting):
    sessions = [world.session(), world.session()]
    done = world.run("doctor", "--live", password=PASSWORD)
    assert (done.code, world.stored()) == (1, 0) and "--session" in done.err

    waiting.append(world.tick)
    doctor(world, "--live", "--session", sessions[1].id)
    assert [len(session.posts) for session in sessions] == [0, 1]


def test_whoami_when_all_agree(world, main):
    world.desktop(main, custom_title="[主控] 机密项目")
    found = doctor(world, command="whoami", session=main)
    assert (found["session"], found["team"], found["role"]) == (main.id, "shop", "main")
    assert [finding["verdict"] for finding in found["findings"]] == ["ok"] * 4


def test_whoami_when_none_agrees(world, main, monkeypatch):
    stale = world.session(open=False)
    stale.transcript.rename(world.home / "elsewhere.jsonl")
    world.desktop(main)
    monkeypatch.setattr("collab.processes.engine_above", lambda direct_child: main.engine.pid)
    found = doctor(world, command="whoami", session=stale)
    assert main.id in said(found, "gateway", "problem")
    assert said(found, "database", "problem") and said(found, "transcript", "problem")


def test_whoami_in_a_script(world):
    assert doctor(world, command="whoami")["session"] is None


def test_the_config_is_named_by_its_path_and_a_bad_target_by_its_number(world):
    os.unlink(config_file())
    assert config_file() in said(doctor(world), "config", "ok")
    world.configure('[notify]\ndesktop = false\ntargets = ["json://127.0.0.1/a", "typo/secret-token"]')
    found = doctor(world)
    assert "target 2" in said(found, "notify", "problem") and "target 1" not in str(found)
    assert "secret-token" not in str(found)
