"""From `send` to the target's model request, on the WorkBuddy bundle, and what a lingering tick costs."""

import itertools
import subprocess
import sys
import time

import httpx
import psutil

from bench.timing import Cost, interleave, row
from collab.demo.crew import Crew
from collab.stage import Hold, Stage, until

ONE_SHOT = """
import json, os, sys, urllib.request
headers = {"X-CodeBuddy-Request": "1", "Content-Type": "application/json"}
headers["Authorization"] = "Bearer " + os.environ["SECRET"]
body = json.dumps({"text": sys.argv[2]}).encode()
urllib.request.urlopen(urllib.request.Request(sys.argv[1], body, headers))
"""
# Time for the engine to finish the last turn's own bookkeeping, and for its hooks to end.
SETTLE_SECONDS = 1.0
IDLE_SECONDS = 60


def latency(root, rounds):
    with Stage(root, "workbuddy") as stage, httpx.Client(trust_env=False) as client:
        crew = Crew(stage)
        [launcher] = stage.user_home.rglob("bin/collabd")
        main, worker = stage.open_many("[主控]", "[协作]-后端")
        url, numbers = f"{main.endpoint}/api/v1/sessions/{main.id}/reply", itertools.count()
        headers = {"X-CodeBuddy-Request": "1", "Authorization": f"Bearer {stage.password}"}

        def spawn(*argv, **env):
            subprocess.run(
                argv, env=stage.script_env | env, cwd=stage.workspace, check=True, capture_output=True
            )

        def timed(send, cold=False):
            time.sleep(SETTLE_SECONDS)
            if cold:
                until(lambda: not crew.processes())
            text, started = f"<ping {next(numbers)}>", time.monotonic()
            send(text)
            return Cost((main.hears(text).monotonic - started) * 1000)

        def bare():
            return timed(lambda text: client.post(url, json={"text": text}, headers=headers))

        def ours(cold=False):
            return timed(lambda text: spawn(launcher, "send", "main", text), cold)

        def script():
            return timed(lambda text: spawn(sys.executable, "-c", ONE_SHOT, url, text, SECRET=stage.password))

        worker.will(hold := Hold())
        turn = worker.start("keep a tick lingering")
        until(lambda: crew.ask("status")["clock"])
        warm = interleave({"bare": bare, "ours": ours, "script": script}, rounds)
        row(
            "`send` to the model's request, tick lingering",
            warm["ours"].ms,
            ("bare POST", warm["bare"].ms),
            target="1.3",
        )
        row("The same", warm["ours"].ms, ("urllib script", warm["script"].ms), target="under 1")
        _lingering(psutil.Process(crew.ask("status")["clock"]["pid"]))

        hold.release()
        turn.result(60)
        cold = interleave({"ours": lambda: ours(cold=True)}, rounds // 2)
        row(
            "The same from cold, by the doorbell", cold["ours"].ms, ("bare POST", warm["bare"].ms), target="5"
        )


def _lingering(tick):
    time.sleep(SETTLE_SECONDS * 10)
    before = sum(tick.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    row("A lingering tick's memory", tick.memory_info().rss / 1e6, None, "MB", "40 MB")
    row("Its share of a core", (sum(tick.cpu_times()[:2]) - before) / IDLE_SECONDS * 100, None, "%", "0.2%")
