import collections
import json
import re
import subprocess
import sys

import psutil
import pytest

from collab.demo.story import Story
from collab.stage import engines, until


@pytest.mark.parametrize("stage", ["2.163.0", "workbuddy"], indirect=True)
def test_a_lead_and_three_workers_finish_six_tasks_with_no_human(stage):
    story = Story(stage, lambda at, line: None)
    story.night(*story.relay())

    tasks = story.crew.ask("task", "list", "--all")
    assert [task["state"] for task in tasks] == ["accepted"] * 6
    assert story.crew.ask("read", "--questions") == [] and story.crew.ask("dead") == []
    assert [window.prompts for window in story.windows] == [[]] * len(story.windows)
    results = [result for request in stage.model.requests for result in request.results]
    assert [result for result in results if "collabd: " in result] == []

    # Each turn began with mail that this session had not had, or with one of the five typed prompts.
    starts = [request for request in stage.model.requests if not request.results]
    ids = [re.findall(r"\[collabd (m-\w+)\]", request.news) for request in starts]
    assert ids.count([]) <= 5
    heard = collections.Counter(
        (request.session, one)
        for request in stage.model.requests
        for one in re.findall(r"\[collabd (m-\w+)\]", request.news)
    )
    assert max(heard.values()) == 1
    assert sorted(item["kind"] for item in story.crew.ask("inbox")) == ["all-done", "main-changed"]
    until(lambda: not story.crew.processes())


def test_the_demo_narrates_a_handover_and_leaves_nothing_running(tmp_path, stage):
    command = [sys.executable, "-m", "collab", "demo", "--short", "--json", "--keep", str(tmp_path / "demo")]
    engines.fetch("2.163.0")
    env = stage.script_env | {"COLLABD_ENGINE_CACHE": str(engines.cache()), "COLLABD_LANG": "en"}
    lines = [json.loads(line)["text"] for line in subprocess.check_output(command, env=env).splitlines()]

    reports = [line.split()[0] for line in lines if "from backend" in line]
    assert reports == ["[主控]-[shop]-1", "[主控]-[shop]-2"]
    assert any("Main of shop is now [主控]-[shop]-2" in line for line in lines)
    homes = [(process.info["environ"] or {}).get("HOME", "") for process in psutil.process_iter(["environ"])]
    assert not [home for home in homes if str(tmp_path / "demo") in home]
