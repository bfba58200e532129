import time
from datetime import datetime
from unittest import mock
from zoneinfo import ZoneInfo

import pytest

from collab.observe.schedule import load_schedule
from collab.store import jobs, retention, runs
from tests.schedule.conftest import after, states


def add(world, *options, name="beat", text="carry on"):
    return world.ask("job", "add", name, "--to", "main", "--text", text, *options)


def test_a_job_wakes_its_role_at_its_time_and_not_before(world, main):
    job = add(world, "--in", "９０秒")
    assert job["next_at"] in [owed.at for owed in after(world, 80).owed]
    assert main.posts == []
    plan = after(world, 10)
    [post] = main.posts
    assert "From timer beat" in post and "carry on" in post
    assert states(world) == ["done"] and not plan.owed
    assert world.ask("job", "list")[0]["state"] == "finished"


def test_after_sleeping_through_seven_slots_it_runs_once(world, main):
    first = add(world, "--every", "1h")
    assert len(first["next"]) == 3
    world.passes(7.5 * 3600)
    version = world.db.execute("PRAGMA data_version").fetchone()
    assert world.ask("job", "list") == [first] and world.ask("job", "history") == []
    assert world.db.execute("PRAGMA data_version").fetchone() == version
    world.tick()
    assert [(run["state"], run["missed"]) for run in world.ask("job", "history")] == [("done", 6)]
    assert "missed=6" in world.run("job", "history").out and len(main.posts) == 1
    assert world.ask("job", "list")[0]["next_at"] == first["next_at"] + 7 * 3600


def test_one_run_on_the_night_the_clocks_go_back(world):
    zone, year = ZoneInfo("America/New_York"), datetime.now().year + 1
    sunday = next(day for day in range(1, 8) if datetime(year, 11, day).weekday() == 6)
    world.passes(datetime(year, 11, sunday, tzinfo=zone).timestamp() - time.time())
    main = world.session("[主控]")
    add(world, "--cron", "30 1 * * *", "--tz", "America/New_York")
    for _quarter in range(20):
        after(world, 900)
    assert len(main.posts) == 1 and states(world) == ["done"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cron", "0 0 30 2 *"], "never run"),
        (["--cron", "every day"], "five fields"),
        (["--cron", "0 9 * * *", "--tz", "Mars/Base"], "no time zone"),
        (["--every", "0.1s"], "at least"),
        (["--every", "9d", "--until", "tomorrow", "--tz", "UTC"], "never run"),
        (["--in", "5m", "--times", "3"], "--times needs"),
        (["--in", "5m", "--to", "nobody"], "nobody"),
        (["--in", "5m", "--text", "x" * 4000], "3000"),
        (["--when-changed", "absent.txt"], "cannot be read"),
        (["--when-changed"], "one of the two"),
        (["--in", "5m", "--", "no-such-program"], "no program"),
        ([], "Say when"),
    ],
)
def test_a_job_that_cannot_work_is_refused(world, main, options, cause):
    done = world.run("job", "add", "beat", "--text", "x", *options)
    assert done.code and cause in done.err
    assert world.ask("job", "list") == []


def test_a_wake_up_left_on_for_two_days_stops_at_its_budget_and_says_so(world, main):
    add(world, "--every", "5m")
    for _day in range(2):
        before = len(main.posts)
        for _slot in range(288):
            after(world, 300)
        assert len(main.posts) - before <= 151
        [alert] = world.alerts("budget")
        assert "150 times" in alert["text"]
    assert states(world).count("skipped") > 250


@pytest.mark.parametrize(
    ("overlap", "ended"), [("skip", ["done", "skipped", "skipped"]), ("queue", ["done"] * 3)]
)
def test_overlap(world, main, overlap, ended):
    add(world, "--every", "1m", "--overlap", overlap)
    main.user("a long task")
    for _slot in range(3):
        after(world, 60)
    assert states(world)[0] == "running" and main.posts == []
    main.says()
    for _round in range(3):
        world.tick()
    assert states(world) == ended and len(main.posts) == ended.count("done")


def test_times_and_until_end_a_job(world, main):
    assert len(add(world, "--every", "1m", "--times", "2")["next"]) == 2
    add(world, "--every", "1h", "--until", "tomorrow", "--tz", "UTC", name="late")
    for _slot in range(4):
        after(world, 60)
    plan = after(world, 3 * 86400)
    assert states(world, "beat") == ["done", "done"] and states(world, "late") == ["skipped"]
    assert not plan.owed


def test_pause_resume_run_now_replace_and_remove(world, main):
    first = add(world, "--every", "1h")["next_at"]
    assert "--replace" in world.run("job", "add", "BEAT", "--in", "1m", "--text", "x").err
    world.ask("job", "pause", "beat")
    assert not after(world, 2.5 * 3600).owed
    assert world.ask("job", "resume", "beat")["next_at"] == first + 2 * 3600
    assert world.ask("job", "run-now", "beat")["next_at"] == first + 2 * 3600
    world.tick()
    assert len(main.posts) == 1

    add(world, "--in", "1m", "--replace", text="withdrawn")
    main.user("busy")
    after(world, 60)
    world.ask("job", "remove", "beat")
    main.says()
    assert not after(world, 86400).owed
    assert len(main.posts) == 1 and world.ask("job", "list") == []


def test_nothing_runs_while_collabd_is_paused(world, main):
    add(world, "--in", "1m")
    world.ask("pause")
    after(world, 120)
    assert states(world) == []
    world.ask("resume")
    world.tick()
    assert states(world) == ["done"]


def test_a_run_whose_tick_crashed_resumes_once(world, main):
    add(world, "--in", "1m")
    with mock.patch("collab.schedule.outcomes.report", side_effect=SystemExit), pytest.raises(SystemExit):
        after(world, 60)
    assert states(world) == ["pending"]
    world.tick()
    world.tick()
    assert states(world) == ["done"] and len(main.posts) == 1


def test_a_failing_job_raises_one_alert_and_stops_nothing_else(world, main):
    add(world, "--cron", "* * * * *", "--tz", "UTC", name="broken")
    add(world, "--in", "1m")
    world.db.execute("""UPDATE jobs SET spec = CAST(replace(spec, '"UTC"', '"Gone/Zone"') AS BLOB)""")
    after(world, 61)
    assert states(world, "broken") == ["failed"] and states(world, "beat") == ["done"]
    assert len(world.alerts("job-failed")) == 1


def test_a_run_whose_message_is_cancelled_has_failed(world, main):
    add(world, "--in", "1m")
    main.user("busy")
    after(world, 60)
    world.ask("cancel", world.ask("job", "history")[0]["message"])
    world.tick()
    assert states(world) == ["failed"]


def test_a_job_tries_again_hours_after_a_turn_failed(world, main):
    add(world, "--every", "3h")
    main.engine.on_reply = lambda text: main.user(text) or main.fails()
    after(world, 3 * 3600)
    assert states(world) == ["running"]
    main.engine.on_reply = main.turn
    after(world, 3 * 3600)
    world.tick()
    assert states(world) == ["failed", "done"] and not world.alerts("job-failed")


def test_pruning_drops_history_and_keeps_open_work(world, main):
    add(world, "--in", "1m", name="over")
    after(world, 60)
    add(world, "--every", "1m", name="open")
    main.user("busy")
    after(world, 60)
    assert [run.name for run in runs.newest(world.db, 1000)] == ["over", "open"]
    retention.prune_batch(world.db, time.time() + 1, time.time())
    assert (
        [run.name for run in runs.newest(world.db, 1000)]
        == [job.spec.name for job in jobs.listed(world.db)]
        == ["open"]
    )


def test_a_new_main_is_told_of_its_own_teams_jobs_and_approvals(world, main):
    add(world, "--every", "1h")
    asked = world.ask("approval", "ask", "drop the table", session=main)["id"]
    other = world.session("[主控]", cwd=world.root / "elsewhere")
    own, foreign = (world.ask("brief", session=one)["brief"] for one in (main, other))
    assert asked in own and "Job beat" in own
    assert asked not in foreign and "Job beat" not in foreign


def test_loading_the_schedule_does_not_read_history(world, main):
    def steps():
        counted = []
        world.db.set_progress_handler(lambda: counted.append(1), 1)
        load_schedule(world.db, time.time())
        world.db.set_progress_handler(None, 1)
        return len(counted)

    add(world, "--every", "1h")
    after(world, 3600)
    [done] = runs.newest(world.db, 1000)
    steps()
    before = steps()
    with world.db:
        for _copy in range(2000):
            runs.add(world.db, done)
    assert steps() == before
