"""Many sessions, and long nights."""

import gc
import os
import statistics
import subprocess
import time
from unittest import mock

import psutil

from bench.desk import Desk
from bench.timing import row
from collab import beacons, outbox
from collab.model.mail import SCRIPT, Address, Draft
from collab.stage import until
from collab.tick import Tick
from tests.fakehost import FakeEngine


def crowd(root, rounds):
    desk = Desk(root, workers=49)
    desk.main.user("a long turn, so that the tick lingers")
    [line] = [line for line in desk.hook_lines("Stop") if "answer" not in line]
    with subprocess.Popen(
        ["bash", "-c", line], env=desk.env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as hook:
        hook.stdin.write(desk.payload(desk.main))
        hook.stdin.close()
        until(beacons.of_tick(desk.places).is_lit)
        calm = _latencies(desk, range(10, 49))
        for number in range(10):
            desk.workers[number].engine.frozen = True
            desk.run("send", f"w{number}", "this hangs")
        row(
            "`send` to a gateway; 10 of 50 hang",
            _latencies(desk, range(10, 49)),
            ("none hangs", calm),
            target="no delay",
        )
        desk.run("pause")


def _latencies(desk, numbers):
    times = []
    for number in numbers:
        worker, arrived = desk.workers[number], []
        worker.engine.on_reply = lambda text, w=worker, a=arrived: (
            a.append(time.perf_counter()),
            w.turn(text),
        )[0]
        time.sleep(0.2)
        started = time.perf_counter()
        desk.run("send", f"w{number}", "ping")
        times.append((until(lambda a=arrived: a)[0] - started) * 1000)
    return statistics.median(times)


def week(root, rounds):
    """One tick, in this process, on an injected clock: a pass a minute and 300 messages a day."""
    desk, ahead, real_time = Desk(root), [0.0], time.time
    to, me, days = Address(str(desk.workspace.resolve()), "main", None), psutil.Process(), []
    with mock.patch.dict(os.environ, desk.env), mock.patch("time.time", lambda: real_time() + ahead[0]):
        tick = Tick(desk.places, desk.db)
        for _day in range(7):
            for minute in range(1440):
                ahead[0] += 60
                if minute % 24 < 5:
                    outbox.accept(desk.db, Draft(to, "report " * 40, SCRIPT), time.time())
                tick.run_to_end()
            # The fake gateways are in this process too, and keep what they were sent.
            for engine in FakeEngine.running:
                engine.posts.clear()
                engine.requests.clear()
            gc.collect()
            log = os.path.getsize(desk.places.log) if os.path.exists(desk.places.log) else 0
            days.append((me.memory_info().rss / 1e6, me.num_fds(), log))
    row("Memory on day 7 of a simulated week", days[-1][0], ("day 2", days[1][0]), "MB", "flat")
    row("Open handles", days[-1][1], ("day 2", days[1][1]), "", "flat")
    row("Log", days[-1][2], None, "bytes", "flat")
