import json

import psutil
import pytest

from collab.errors import CollabError
from collab.stage import ENGINES, Bash, Fail, Hold, Say, Stage, Usage, until

pytestmark = pytest.mark.engine
every_engine = pytest.mark.parametrize("stage", ENGINES, indirect=True)
both_kinds = pytest.mark.parametrize("stage", ["2.163.0", "resident"], indirect=True)


def records(window, kind):
    lines = window.transcript.read_bytes().split(b"\n")[:-1]
    return [record for record in map(json.loads, lines) if record["type"] == kind]


@every_engine
def test_takes_a_turn_and_runs_bash_once_allowed(stage):
    window = stage.open("[主控] 商城")
    window.will(Bash("echo made | tee made.txt"), Say("done"))

    turn = window.start("你好")
    until(lambda: window.prompts)
    assert not (stage.workspace / "made.txt").exists()
    assert window.answer(True).command == "echo made | tee made.txt"

    assert turn.result(60) == "end_turn"
    asked, told = window.requests
    assert asked.texts == ("你好",)
    assert "made" in told.results[0]
    assert (stage.workspace / "made.txt").exists()
    assert records(window, "custom-title")[-1]["customTitle"] == "[主控] 商城"


@every_engine
def test_a_held_turn_can_be_cancelled_and_a_failed_one_ends(stage):
    window = stage.open()
    hold = Hold()
    window.will(hold, Fail(400))

    turn = window.start("wait")
    assert hold.reached.wait(60)
    window.cancel()
    assert turn.result(60) == "cancelled"

    assert window.prompt("fail") in ("error", "refusal")
    assert window.prompt("recover") == "end_turn"


@both_kinds
def test_windows_follow_their_own_steps(stage):
    first, second = stage.open_many("one", "two")
    second.auto_answer = False
    second.will(Bash("touch refused.txt"))

    first.prompt("for the first")
    second.prompt("for the second")

    assert [request.text for request in first.requests] == ["for the first"]
    assert (len(first.prompts), len(second.prompts)) == (0, 1)
    assert not (stage.workspace / "refused.txt").exists()


@both_kinds
def test_a_killed_session_resumes_with_its_history(stage):
    window = stage.open()
    window.will(Say("noted"))
    window.prompt("remember the milk")
    until(lambda: len(records(window, "message")) == 2)
    window.kill()

    resumed = stage.open(resume=window.id)
    resumed.prompt("and now?")

    assert resumed.pid != window.pid
    assert "remember the milk" in str(resumed.hears("and now?").messages)


def test_clear_starts_a_new_session_in_the_same_window(stage):
    window = stage.open()
    window.prompt("before")
    old = window.id

    window.clear()
    window.prompt("after")

    assert window.id != old
    assert window.hears("after").session == window.id


def test_title_and_usage_reach_the_transcript(stage):
    stage.model.title = "Fix the basket"
    stage.model.usage = Usage(prompt_tokens=4321)
    window = stage.open()

    window.prompt("please fix the basket")

    assert until(lambda: records(window, "ai-title"))[-1]["aiTitle"] == "Fix the basket"
    answer = until(lambda: records(window, "message")[1:])[0]
    assert answer["providerData"]["usage"]["inputTokens"] == 4321


@every_engine
def test_nothing_outlives_the_stage(stage, tmp_path):
    with Stage(tmp_path / "inner", stage.engine) as inner:
        window = inner.open()
        window.auto_answer = True
        window.will(Bash("sleep 600", background=True))
        window.prompt("start something long")
        until(lambda: any(process.name().startswith("sleep") for process in inner.processes.running()))
        started = inner.processes.running()
        window.kill()

    assert not [process for process in started if is_alive(process)]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_script_has_the_scratch_home_and_no_password(stage):
    assert stage.script_env["HOME"] == str(stage.home.parent)
    assert not [name for name in stage.script_env if name.startswith("CODEBUDDY_")]
    assert stage.password not in stage.script_env.values()


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("COLLABD_ENGINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with Stage(tmp_path / "stage", "workbuddy") as bare, pytest.raises(CollabError, match="npm"):
        bare.open()
