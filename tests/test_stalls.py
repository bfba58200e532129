"""Sizes and stalls."""

import os
import time
from unittest import mock

import httpx
import pytest

from collab.commands._tables import width
from collab.host import acp
from collab.host.logs import CAP_BYTES

MIB = 1024 * 1024


def grow(file, size):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as handle:
        handle.truncate(size)
    os.utime(file, (time.time(), time.time()))


def log_of(world, session):
    return world.home / "logs" / "2027-01-02" / "sdk" / "conversations" / f"{session.id}.log"


def raised(world):
    return [kind for (kind,) in world.db.execute("SELECT kind FROM alerts")]


def test_a_flood_is_warned_of_once_with_its_rate_and_a_rotation_clears_it(world):
    worker = world.session("[协作]-后端")
    log = log_of(world, worker)
    world.hook("Stop", worker, background_tasks=[{"id": "x"}])
    for size in (1, 3):
        grow(log, size * MIB)
        world.passes(10)
        assert world.tick().owed
    [alert] = world.alerts("size")
    assert (
        "3.0 of 10 MiB" in alert["text"] and "KiB a minute" in alert["text"] and "Stop any" in alert["text"]
    )

    for size in (3.1, 9, 10):
        grow(log, int(size * MIB))
        world.passes(60)
        world.tick()
    log.rename(log.with_suffix(".log.1"))
    grow(log, 100)
    world.passes(60)
    worker.turn()
    world.tick()
    assert raised(world) == ["size"] and world.alerts() == []


def test_a_log_that_stands_still_at_the_cap_while_the_session_goes_on(world):
    worker = world.session("[协作]-后端")
    grow(log_of(world, worker), CAP_BYTES - 37)
    world.passes(60)
    assert "stopped" not in world.alerts("size")[0]["text"]
    worker.turn()
    [alert] = world.alerts("size")
    assert "has stopped at 10 MiB" in alert["text"]


def test_only_members_are_watched(world):
    main, stranger = world.session("[主控]"), world.session()
    for session in (main, stranger):
        session.write(type="function_call_result", output="x" * 7 * MIB)
        session.write(type="function_call_result", output="x" * 2 * MIB)
        session.says()
    [alert] = world.alerts("size")
    assert alert["session"] == main.id and "transcript" in alert["text"]
    assert world.ask("inbox", "--dismiss", alert["id"], session=main) == []
    world.tick()
    assert world.alerts() == []


def test_a_permission_prompt_is_shown_with_its_command_and_age(world):
    worker = world.session("[协作]-后端")
    worker.user("deploy")
    worker.calls("rm -rf dist")
    assert (
        world.answer("PermissionRequest", worker, tool_name="Bash", tool_input={"command": "rm -rf dist"})
        is None
    )
    world.hook("Notification", worker, notification_type="permission_prompt")
    world.send("后端", "hi", "--urgent")
    for _ in range(10):
        world.passes(60)
        world.tick()
    status = world.run("status").out
    assert "waiting for you" in status and "后端 asked 10 min ago: rm -rf dist" in status
    assert raised(world) == ["permission"] and worker.posts == []

    worker.says()
    world.tick()
    assert len(worker.posts) == 1 and world.alerts() == []


def test_a_turn_that_died_is_shown_though_no_mail_caused_it(world):
    worker = world.session("[协作]-后端")
    worker.user("work")
    worker.fails("429 out of quota")
    assert "429 out of quota" in world.alerts("turn-failed")[0]["text"]
    assert world.ask("status", session=worker)["teams"][0]["roles"][0]["state"] == "stalled"


def test_a_turn_that_writes_nothing_for_long(world):
    world.session("[协作]-后端").user("work")
    world.passes(1801)
    assert world.alerts("stalled")


@pytest.mark.parametrize("spelling", ["1/2/2027, %I:%M:%S %p.441", "2027/1/2 %H:%M:%S.441"])
def test_a_wedged_window(world, spelling):
    main = world.session("[主控]")
    world.passes(5)
    line = (
        f"[{time.strftime(spelling, time.localtime(time.time()))}] [Info] [pid=1]"
        " [AcpView]  [AcpView][PromptIterator]"
        f" received prompt session={main.id} route=parkInQueue runState=idle queueLen=0 hasWaiter=false\n"
    )
    log = world.home / "logs" / "2027-01-02" / "shop__1a2b.log"
    log.parent.mkdir(parents=True)
    log.write_text(f"[1/2/2027, 1:00:00 PM.1] [Info] [pid=1] [Bash] output: {line}")
    world.passes(20)
    grow(log, log.stat().st_size)
    assert world.alerts() == []

    log.write_text(line)
    grow(log, log.stat().st_size)
    assert "wedged" in world.deliver("main", "hi")["reason"] and world.alerts("wedged")
    main.turn("the parked prompt")
    world.tick()
    assert len(main.posts) == 1 and world.alerts() == []


def test_work_that_is_owed_while_no_tick_is_alive(world):
    world.session("[主控]")
    world.tick()
    world.send("main", "hi")
    assert world.alerts() == []
    world.passes(11)
    assert world.alerts("no-tick")
    world.tick()
    assert world.alerts() == []


def test_chinese_columns_line_up(world):
    world.session("[主控]-商城计划"), world.session("[协作]-api")
    world.tick()
    rows = [line for line in world.run().out.splitlines() if "idle" in line]
    assert len(rows) == 2 and len({width(row[: row.index("idle")]) for row in rows}) == 1


def test_an_acp_stream_that_never_ends_is_left_at_its_deadline(world):
    def heartbeats():
        yield b'data: {"id": 1}\n'
        while True:
            world.passes(10)
            yield b": still here\n"

    with mock.patch("time.monotonic", time.time):
        assert list(acp.messages_in(httpx.Response(200, content=heartbeats()), 20)) == [{"id": 1}]
