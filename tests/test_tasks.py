import fnmatch
import os
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collab import processes
from collab.teamwork.globs import overlap


@pytest.fixture
def team(world):
    sessions = world.session("[主控]"), world.session("[协作]-[商城]-后端"), world.session("[协作]-测试")
    world.tick()
    return sessions


def test_a_task_wakes_its_owner_when_ready_and_reports_reach_main_together(world, team):
    main, backend, tester = team
    for title, *options in (
        ["API", "--owner", "后端"],
        ["Docs", "--owner", "后端"],
        ["Test", "--owner", "测试", "--after", "T1"],
    ):
        world.ask("task", "add", title, *options, session=main)
    world.tick()
    assert len(backend.posts) == 1 and tester.posts == []
    assert "waits for t1" in world.run("task", "take", "t3", session=tester).err
    assert "belongs to" in world.run("task", "take", "t1", session=tester).err

    assert world.ask("task", "take", session=backend)["id"] == "t1"
    world.ask("task", "done", "t1", "12 tests pass", session=backend)
    world.tick()
    world.ask("task", "block", "t2", "no spec", session=backend)
    world.tick()
    world.passes(3)
    world.tick()
    [report] = main.posts
    assert "12 tests pass" in report and "no spec" in report and tester.posts == []

    assert "Only main" in world.run("task", "accept", "t1", session=backend).err
    world.ask("task", "accept", "t1", session=main)
    assert world.run("task", "accept", "t1", session=main).code == 1
    world.ask("task", "reopen", "t2", "See spec.md", session=main)
    world.tick()
    assert "t3 is ready" in tester.posts[0] and "See spec.md" in backend.posts[1]


def test_a_cycle_is_refused_and_named(world, team):
    for options in ([], ["--after", "t1"], ["--after", "t2"]):
        world.ask("task", "add", "x", *options)
    assert "t1 → t3 → t2 → t1" in world.run("task", "after", "t1", "t3").err
    assert "t1 → t1" in world.run("task", "after", "t1", "t1").err
    assert world.ask("task", "show", "t1")["after"] == []
    assert "t2" in world.run("task", "cancel", "t1").err


@pytest.mark.parametrize(
    "argv",
    [
        ["add", " "],
        ["add", "x", "--owner", "nobody"],
        ["add", "x", "--after", "t9"],
        ["take", "x"],
        ["accept", ","],
    ],
)
def test_bad_input_changes_nothing(world, team, argv):
    assert world.run("task", *argv).code == 1 and world.ask("task", "list", "--all") == []


def test_twenty_processes_taking_one_task_give_one_winner(world, team):
    world.ask("task", "add", "The only one")
    command = [sys.executable, "-m", "collab", "task", "take", "t1"]
    envs = [os.environ | {"CODEBUDDY_SESSION_ID": team[1 + number % 2].id} for number in range(20)]
    racers = [
        subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for env in envs
    ]
    assert sorted(racer.wait() for racer in racers) == [0] + [1] * 19


def test_a_notice_that_is_no_longer_news_is_not_delivered(world, team):
    _main, backend, _tester = team
    backend.user("work")
    world.ask("task", "add", "API", "--owner", "后端")
    world.tick()
    world.ask("task", "take", session=backend)
    backend.says()
    world.tick()
    assert backend.posts == [] and world.ask("dead") == []


def test_a_task_whose_owner_is_gone_is_mail_to_main_and_its_successor_goes_on(world, team):
    main, backend, _tester = team
    world.ask("task", "add", "API", "--owner", "后端")
    world.ask("task", "take", session=backend)
    backend.close()
    for _ in range(3):
        world.tick()
        world.passes(11)
    assert main.copies("t1 (API) has no one") == 1

    successor = world.session("[协作]-[商城]-后端")
    world.tick()
    assert successor.copies("was interrupted") == 1
    world.ask("task", "take", "t1", session=successor)


def test_an_idle_team_wakes_main_once_and_then_the_person(world, team):
    main, backend, _tester = team
    world.ask("task", "add", "API", "--owner", "后端")
    world.ask("task", "take", session=backend)
    seen = []
    for minutes in (14, 2, 14, 2, 600):
        world.passes(minutes * 60)
        plan = world.tick()
        seen.append((len(main.posts), len(world.alerts("team-idle"))))
    assert seen == [(0, 0), (1, 0), (1, 0), (1, 1), (1, 1)] and not plan.owed


def test_the_person_is_told_when_the_last_task_is_accepted(world, team):
    for number in (1, 2):
        world.ask("task", "add", f"job {number}")
    for number in (1, 2):
        assert world.alerts("all-done") == []
        world.ask("task", "done", f"t{number}", "checked")
        world.ask("task", "accept", f"t{number}")
    assert "job 2" in world.alerts("all-done")[0]["text"]


def test_a_lease_names_its_holder_on_a_conflict_and_expires(world, team):
    _main, backend, tester = team
    (world.workspace / "src").mkdir()
    world.ask("lease", "take", "src/**/*.py", "--for", "10m", session=backend)
    refused = world.run(
        "lease", "take", "free.txt", ".\\cart.py", session=tester, cwd=world.workspace / "src"
    )
    assert refused.code == 1 and "后端 holds" in refused.err and len(world.ask("lease", "list")) == 1
    assert world.run("lease", "release", "src/**/*.py", session=tester).code == 1

    world.passes(601)
    world.ask("lease", "take", "src", session=tester)
    assert world.ask("lease", "release", session=tester) == []


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ("src", "src/a/b.py", True),
        ("src", "src2", False),
        ("src/*.py", "src/a*", True),
        ("src/*.py", "src/*.md", False),
        ("src/*.py", "src/a/b.py", False),
        ("**/*.py", "src/a/b.py", True),
        ("**/*.py", "src/notes.md", False),
        ("**/*.py", "src", True),
        ("app/[id]/x", "app/i/x", False),
    ],
)
def test_which_patterns_meet(one, other, meet):
    assert overlap(one, other) == overlap(other, one) == meet


@given(
    st.text("ab*?", min_size=1, max_size=6).filter(lambda glob: "**" not in glob),
    st.text("ab", min_size=1, max_size=6),
)
def test_a_glob_meets_exactly_the_names_that_it_matches(glob, name):
    assert overlap(f"{glob}/x", f"{name}/x") == fnmatch.fnmatchcase(name, glob)


def test_an_engine_that_is_back_within_a_second_of_its_crash_is_told_to_go_on(world, monkeypatch):
    main, worker = world.session("[主控]"), world.session("[协作]-后端")
    world.ask("task", "add", "Cart API", "--owner", "后端", session=main)
    world.ask("task", "take", session=worker)
    worker.calls()
    crashed_at = time.time()
    worker.close()
    world.passes(0.1)
    worker.open()
    # Linux gives its time of boot in whole seconds, so a start time can be that much too early.
    real = processes.started_at
    monkeypatch.setattr(
        processes, "started_at", lambda pid: crashed_at - 0.5 if pid == worker.engine.pid else real(pid)
    )
    world.tick()
    assert "was interrupted" in "".join(worker.posts)
