import os
import stat
import time
from pathlib import Path

import pytest

from collab.model.mail import COLLABD
from collab.store import leases, messages
from collab.store.retention import BATCH_ROWS
from tests.history import DAY, finished, led_team, many_finished, team_of


def rows(world, table):
    return world.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def kept(world, message_id):
    return messages.get(world.db, message_id) is not None


def age(world, days):
    """The later ticks come when whatever the first one sent has come to rest."""
    world.passes(days * DAY)
    for _round in range(3):
        world.tick()
        world.passes(61)


def test_finished_mail_goes_after_thirty_days_with_its_body_and_events(world):
    led_team(world)
    world.deliver("main", "hello")
    world.tick()
    age(world, 29)
    assert world.stored() == 1
    age(world, 2)
    assert [rows(world, table) for table in ("messages", "bodies", "events", "wakeups")] == [0] * 4


def test_the_config_sets_the_number_of_days(world):
    led_team(world)
    world.configure("[retention]\ndays = 3")
    old, recent = finished(world, age=4 * DAY), finished(world, age=2 * DAY)
    world.tick()
    assert (kept(world, old), kept(world, recent)) == (False, True)


def test_nothing_goes_while_the_config_cannot_be_read(world):
    led_team(world)
    world.configure("[retention]\ndays = 365\noops")
    old = finished(world, age=40 * DAY)
    world.tick()
    assert kept(world, old)


def test_it_runs_once_a_day(world):
    led_team(world)
    first = finished(world, age=40 * DAY)
    world.tick()
    second = finished(world, age=40 * DAY)
    world.tick()
    assert (kept(world, first), kept(world, second)) == (False, True)
    age(world, 1)
    assert not kept(world, second)


def test_a_backlog_goes_a_batch_at_a_time_and_gives_way_to_mail(world):
    [main] = led_team(world)
    many_finished(world, BATCH_ROWS * 3 + 5, age=40 * DAY)
    world.tick()
    assert world.stored() == BATCH_ROWS * 2 + 5
    main.engine.on_reply = lambda text: None
    assert world.deliver("main", "now")["state"] == "posted"
    assert world.stored() == BATCH_ROWS * 2 + 6


def test_a_dry_run_announces_it_and_drops_nothing(world):
    led_team(world)
    old = finished(world, age=40 * DAY)
    assert "more than 30 days old" in world.run("--tick", "--dry-run").out
    assert kept(world, old)


def test_an_open_question_keeps_its_provisional_answer_and_is_not_answered_again(world):
    main, worker = led_team(world, "api")
    question = world.ask("ask", "api", "which port?", session=main)["id"]
    for _round in range(3):
        world.tick()
    answer = messages.answer_to(world.db, question).id
    bystander = finished(world)
    age(world, 40)
    assert [kept(world, one) for one in (question, answer, bystander)] == [True, True, False]
    assert (main.copies(f"[collabd {answer}]"), len(worker.posts)) == (1, 1)


def test_held_mail_and_what_it_replies_to_stay(world):
    [main] = led_team(world)
    root = finished(world)
    main.close()
    held = world.send("main", "still wanted")
    world.db.execute("UPDATE messages SET reply_to = ?, expires_at = NULL WHERE id = ?", (root, held))
    bystander = finished(world)
    age(world, 40)
    assert [kept(world, one) for one in (held, root, bystander)] == [True, True, False]


def test_an_open_task_keeps_what_it_needs_and_its_owner_is_not_told_twice(world):
    main, worker = led_team(world, "api")
    for argv in (["schema"], ["unrelated"], ["endpoint", "--owner", "api", "--after", "t1"]):
        world.ask("task", "add", *argv, session=main)
    for task in ("t1", "t2"):
        world.ask("task", "done", task, "checked", session=main)
        world.ask("task", "accept", task, session=main)
    stale_notice = finished(world, sender=COLLABD, key="while t2 0")
    age(world, 0)
    age(world, 40)
    assert [number for (number,) in world.db.execute("SELECT number FROM tasks")] == [1, 3]
    assert worker.copies("t3 is ready for you") == 1
    assert not kept(world, stale_notice)


def test_the_latest_succession_and_open_alerts_stay(world):
    led_team(world)
    for title in ("[主控]-second", "[主控]-third"):
        latest = world.session(title)
        world.tick()
    age(world, 40)
    assert [main["session"] for main in world.ask("log")["mains"]] == [latest.id]
    assert world.db.execute("SELECT kind, cleared_at FROM alerts").fetchall() == [("main-changed", None)]


def test_only_expired_leases_go(world):
    led_team(world)
    for pattern, days in (("over", 1), ("current", 3)):
        leases.save(world.db, leases.Lease(team_of(world), pattern, "main", time.time() + days * DAY))
    age(world, 2)
    assert world.db.execute("SELECT pattern FROM leases").fetchall() == [("current",)]


def test_old_runs_go(world):
    led_team(world)
    world.ask("job", "add", "once", "--in", "1m", "--to", "main", "--text", "look")
    age(world, 0.01)
    assert rows(world, "runs") == 1
    age(world, 40)
    assert (rows(world, "runs"), rows(world, "jobs")) == (0, 0)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes; files inherit the profile's access list")
def test_every_file_in_the_bus_is_private(world):
    from collab import beacons, journal

    earlier = os.umask(0)
    try:
        led_team(world)
        world.deliver("main", "hello")
        for command in ("pause", "resume", "board"):
            world.ask(command)
        journal.write(world.places, "test", "a line")
        beacon = beacons.of_tick(world.places)
        beacon.light()
        beacon.put_out()
    finally:
        os.umask(earlier)
    bus = Path(world.places.bus)
    assert [path.name for path in (bus, *bus.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
