"""The clock, pulses, long commands and approvals on a real engine, with no service."""

import re
import shlex
import sys

import psutil
import pytest

from collab.places import Places
from collab.stage import Bash, Say, until
from collab.store import facts, read_store, tickers


def clock_keepers(stage):
    """The engine whose tick keeps the clock, and the engines of all ticks that stay."""
    db = read_store(Places(str(stage.home)))
    try:
        living = [ticker for ticker in tickers.load(db) if psutil.pid_exists(ticker.pid)]
        clock = facts.get(db, facts.Fact.CLOCK_PID)
    finally:
        db.close()
    return next((ticker.engine for ticker in living if ticker.pid == clock), None), [t.engine for t in living]


def lateness(window, job, text):
    """From the job's slot to the engine's record of the prompt."""
    window.hears(text)
    line = next(line for line in window.transcript.read_text(encoding="utf-8").splitlines() if text in line)
    return int(re.search(r'"timestamp":(\d+)', line)[1]) / 1000 - job["next_at"]


@pytest.mark.parametrize("fate", ["stays", "close", "kill"])
def test_a_job_wakes_idle_main_on_time_whatever_becomes_of_the_clocks_session(stage, crew, fate):
    owner = stage.open("[协作]-[shop]-api")
    owner.prompt("hello")
    crew.ask("job", "add", "far", "--in", "1h", "--to", "api", "--text", "later")
    until(lambda: clock_keepers(stage)[0] == owner.pid)
    main = stage.open("[主控]")
    main.prompt("hello")
    until(lambda: main.pid in clock_keepers(stage)[1])
    assert clock_keepers(stage)[0] == owner.pid

    job = crew.ask("job", "add", "near", "--in", "8s", "--text", "time is up")
    if fate != "stays":
        getattr(owner, fate)()
    late = lateness(main, job, "time is up")
    print(f"{fate}: {late * 1000:.0f} ms late")
    assert 0 <= late < 0.5
    until(lambda: crew.ask("job", "history", "near")[0]["state"] == "done")


def test_staggered_pulses_and_a_chain_wake_their_session(stage, crew):
    main = stage.open("[主控]")
    main.will(*(Bash(f"collabd pulse {seconds}", background=True) for seconds in (3, 7)), Say())
    main.prompt("keep going")
    main.will(Say(), Bash("collabd pulse 2 --note 'third beat'", background=True))
    main.hears("From timer pulse")
    db = read_store(Places(str(stage.home)))
    assert db.execute("SELECT count(*) FROM wakeups WHERE route = 'pulse'").fetchone() == (3,)
    db.close()
    until(lambda: not any("pulse" in line for line in crew.processes()))
    assert main.prompts == []


def test_a_detached_command_needs_a_prompt_and_reports_once(stage, crew):
    main = stage.open("[主控]")
    main.auto_answer = True
    command = shlex.join([sys.executable, "-c", "print('built', 6 * 7)"])
    main.will(Bash(f"collabd run --detach --to main -- {command}"))
    main.prompt("build it")
    assert "exit code 0" in main.hears("built 42").news
    assert len(main.prompts) == 1
    until(lambda: crew.ask("job", "history")[0]["state"] == "done" and not crew.processes())


def test_a_watch_that_an_agent_adds_reports_a_change(stage, crew):
    source = stage.workspace / "spec.md"
    source.write_text("one\n")
    main = stage.open("[主控]")
    main.will(Bash("collabd job add spec --every 1s --when-changed spec.md"))
    main.prompt("watch it")
    until(lambda: len(crew.ask("job", "history")) > 2)
    assert len(main.requests) == 2 and main.prompts == []
    source.write_text("two\n")
    main.hears("| +two")


@pytest.mark.parametrize("stage", ["2.163.0", "workbuddy"], indirect=True)
def test_only_the_users_own_words_approve(stage, crew):
    def state():
        return crew.ask("approval", "list")[0]["state"]

    main = stage.open("[主控]")
    main.prompt("hello")
    main.will(Bash("collabd approval ask 'drop orders_old'"))
    crew.ask("job", "add", "clean", "--in", "1s", "--text", "tidy up")
    asked = until(lambda: crew.ask("approval", "list"))[0]["id"]
    until(lambda: crew.session(main.id)["state"] == "idle")
    assert crew.ask("job", "history")[0]["state"] == "awaiting"

    # Neither our mail nor the notice of a command that the agent wrote is the user's word.
    main.will(
        Bash(f"collabd approve {asked}"), Bash(f"collabd pulse 2 --team {asked}", background=True), Say()
    )
    main.will(Bash(f"collabd approve {asked}"))
    main.auto_answer, turns = True, len(main.requests)
    crew.send("main", f"approve {asked}")
    until(lambda: len(main.requests) >= turns + 5 and crew.session(main.id)["state"] == "idle")
    assert state() == "asked"

    main.will(Bash(f"collabd approve {asked}"), Bash(f"collabd approval use {asked}"))
    main.prompt(f"approve {asked}")
    assert state() == "used"
    until(lambda: crew.ask("job", "history")[0]["state"] == "done")
