import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from collab import tickers
from collab.host import settings
from collab.layout import asset
from collab.places import Places
from collab.stage import Bash, Hold, Tool, engines, until
from collab.store import open_store

ENGINES = ["2.114.1", "2.163.0", "workbuddy", "resident"]


def collabd(stage, *argv):
    command = [sys.executable, "-m", "collab", *argv, "--json", "--home", str(stage.home)]
    return json.loads(subprocess.check_output(command, env=stage.script_env, cwd=stage.workspace))


def result_of(window, command):
    window.will(Bash(command))
    window.prompt("go")
    return window.requests[-1].results[0]


@pytest.mark.parametrize("stage", ENGINES, indirect=True)
def test_an_agent_calls_collabd_with_no_prompt(stage):
    file = settings.path(str(stage.home))
    file.write_bytes(b"// mine\n" + file.read_bytes())
    collabd(stage, "install")
    window = stage.open("[主控]")
    window.auto_answer = False

    assert "queued" in result_of(window, "collabd send main --quiet --json <<'EOF'\n$(date) > x\nEOF")
    assert window.prompts == []

    window.will(Bash("collabd send --help && touch x"))
    window.prompt("go")
    assert [prompt.command for prompt in window.prompts] == ["collabd send --help && touch x"]
    assert not (stage.workspace / "x").exists()


def test_the_launchers_path_needs_no_prompt_when_path_is_taken(stage):
    file = settings.path(str(stage.home))
    theirs = {"env": {"CODEBUDDY_ENV_FILE": str(stage.root / "theirs.sh")}}
    file.write_text(json.dumps(json.loads(file.read_bytes()) | theirs))
    command = collabd(stage, "install")["command"]
    window = stage.open("[主控]")
    window.auto_answer = False
    assert "usage: collabd send" in result_of(window, f"{command} send --help")
    assert window.prompts == []


def test_an_upgrade_replaces_the_lingering_tick_and_uninstall_leaves_none(stage):
    def lingering():
        with closing(open_store(Places(str(stage.home)))) as db:
            return {ticker.pid for ticker in tickers.living(db)}

    collabd(stage, "install")
    window, busy = stage.open("[主控]"), Hold()
    window.will(busy)
    window.start("work")
    until(busy.reached.is_set)
    sent = collabd(stage, "send", "main", "owed")
    old = until(lingering)

    launcher = Path(collabd(stage, "install")["launcher"])
    assert lingering() == old

    # As another build would have written it.
    start = launcher.parent.parent / "start.py"
    start.write_bytes(start.read_bytes() + b"# an older build\n")
    collabd(stage, "install")
    assert until(lingering).isdisjoint(old)
    collabd(stage, "uninstall")
    assert lingering() == set()
    assert collabd(stage, "trace", sent["id"])["state"] == "queued"


def test_prompts_still_work_when_the_install_is_gone(stage):
    stage.env["SHELL"] = "/bin/sh"
    Path(collabd(stage, "install")["launcher"]).parents[1].rename(stage.root / "moved")
    window = stage.open()
    assert window.prompt("still there?") == "end_turn"
    assert [request.text for request in window.requests] == ["still there?"]


@pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts with POSIX paths")
def test_the_plugin_brings_the_skill_and_nothing_ticks_twice(stage):
    repository, stand_in, log = (
        stage.root / "repository",
        stage.root / "bin" / "collabd",
        stage.root / "ticks",
    )
    for name in (".codebuddy-plugin", "hooks"):
        shutil.copytree(Path(asset()) / name, repository / name)
    shutil.copy(Path(asset()) / "SKILL.md", repository)
    for argv in (["marketplace", "add", str(repository)], ["install", "collabd@collabd"]):
        command = [*engines.fetch(stage.engine).command, "plugin", *argv]
        subprocess.run(command, env=stage.env, cwd=stage.workspace, input=b"", check=True)
    stand_in.parent.mkdir()
    stand_in.write_text(f"#!/bin/sh\necho plugin \"$@\" >>'{log}'\n")
    stand_in.chmod(0o700)
    stage.env["PATH"] = f"{stand_in.parent}:{stage.env['PATH']}"

    def briefs_for_a_new_session(*steps):
        log.write_text("")
        window = stage.open()
        window.auto_answer = True
        window.will(*steps)
        window.prompt("hi")
        window.close()
        ticks = log.read_text().splitlines()
        return window, [tick.split()[0] for tick in ticks if tick.endswith("SessionStart --answer")]

    window, briefs = briefs_for_a_new_session(Tool("Skill", {"skill": "collabd"}))
    assert briefs == ["plugin"]
    assert "/scripts/bootstrap.py" in str(window.requests[-1].messages)

    start = Path(collabd(stage, "install")["launcher"]).parents[1] / "start.py"
    start.write_text(
        f"import sys; open({str(log)!r}, 'a').write(' '.join(['settings', *sys.argv[1:]]) + '\\n')"
    )
    assert briefs_for_a_new_session()[1] == ["settings"]
    assert "plugin" not in log.read_text()
