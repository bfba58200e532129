"""collabd against hcom, agent-mail-cli, local-agent-bus and huey."""

import json
import os
import subprocess
import sys
import time

from platformdirs import user_cache_path

from bench import timing
from bench.desk import Desk
from bench.timing import interleave, row
from collab import outbox, wake
from collab.model.mail import SCRIPT, Address, Draft

PACKAGES = ("hcom==0.7.31", "agent-mail-cli==0.5.1", "local-agent-bus==0.1.0", "huey")
TOOL_CALLS, SENDS = 20, 1000
HUEY = """
import sys, time, huey
task = huey.SqliteHuey(filename=sys.argv[1], fsync=True).task(name="note")(lambda text: None)
started = time.perf_counter()
for number in range(int(sys.argv[2])):
    task(f"note {number}")
print(time.perf_counter() - started)
"""


class Peers:
    def __init__(self, root):
        self.bin = user_cache_path("collabd") / "peers" / "bin"
        if not (self.bin / "huey_consumer").exists():
            subprocess.run([sys.executable, "-m", "venv", self.bin.parent], check=True)
            subprocess.run([self.bin / "pip", "install", "-q", *PACKAGES], check=True)
        flags = root / ".hcom" / ".tmp" / "flags"
        flags.mkdir(parents=True)
        (flags / "update_check").touch()
        self.root, self.env = root, {"PATH": os.environ["PATH"], "HOME": str(root)}
        for name in "ab":
            self.run("hcom", "start", "--as", name)
        self.run("ab", "room", "create", "--topic", "general", "--as", "human")

    def run(self, program, *argv):
        return timing.run([self.bin / program, *argv], self.env, self.root)

    def hook(self, name):
        payload = json.dumps({"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}})
        return timing.run(["bash", "-c", f"{self.bin}/hcom {name}"], self.env, self.root, payload.encode())


def hooks(root, rounds):
    desk, peers = Desk(root / "desk"), Peers(root / "peers")
    stranger = desk.session()
    stranger.turn()
    desk.run("--tick")
    desk.hooks("FileChanged", desk.main)
    desk.db.close()
    events = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    names = ("userpromptsubmit", "pre", "post", "poll")
    contenders = {event: lambda event=event: desk.hooks(event, stranger) for event in events}
    contenders |= {name: lambda name=name: peers.hook(name) for name in names}
    contenders |= {f"member {event}": lambda event=event: desk.hooks(event, desk.main) for event in events}
    costs = interleave(contenders | {"bash": lambda: timing.run(["bash", "-c", ":"], desk.env)}, rounds)

    def turn(keys, measure):
        prompt, before, after, stop = (getattr(costs[key], measure) for key in keys)
        return prompt + TOOL_CALLS * (before + after) + stop

    row("A hook releases the turn", costs[events[0]].held_ms, ("`bash -c :`", costs["bash"].ms), target="2.5")
    row(
        "Hooks hold a turn of 20 tool calls",
        turn(events, "held_ms"),
        ("hcom", turn(names, "held_ms")),
        target="0.05",
    )
    hcom = ("hcom", turn(names, "cpu_ms"))
    row("Their CPU, nothing owed", turn(events, "cpu_ms"), hcom, target="0.5")
    row("Their CPU in a team's member", turn([f"member {event}" for event in events], "cpu_ms"), hcom)


def commands(root, rounds):
    desk, peers = Desk(root / "desk"), Peers(root / "peers")
    sent, worker = desk.ask("send", "main", "hi")["id"], desk.workers[0]
    desk.run("task", "add", "A task")
    desk.run("--tick")
    # With no other user, each command opens the store from cold.
    desk.db.close()
    reads = (["status"], ["inbox"], ["trace", sent], ["read"], ["task", "list"])
    theirs = {
        "agent-mail send": (
            "agent-mail",
            "send",
            "--from",
            "p:a",
            "--to",
            "p:b",
            "--subject",
            "s",
            "--body",
            "hi",
        ),
        "agentbus post": ("ab", "post", "--as", "human", "--room", "1", "--body", "hi"),
        "agent-mail read": ("agent-mail", "read", "p:b"),
        "agentbus poll": ("ab", "poll", "--as", "human"),
        "hcom send": ("hcom", "send", "@b", "--name", "a", "--", "hi"),
    }
    contenders = {name: lambda argv=argv: peers.run(*argv) for name, argv in theirs.items()}
    contenders |= {argv[0]: lambda argv=argv: desk.run(*argv, session=worker) for argv in reads}
    contenders["send"] = lambda: desk.run("send", "main", "hi", session=worker)
    costs = {name: cost.ms for name, cost in interleave(contenders, rounds).items()}

    def faster(*names):
        return min(((name, costs[name]) for name in names), key=lambda item: item[1])

    row("`send`, whole process", costs["send"], faster("agent-mail send", "agentbus post"), target="0.5")
    row("The same", costs["send"], faster("hcom send"))
    for argv in reads:
        name = " ".join(word for word in argv if word != sent)
        row(f"`{name}`", costs[argv[0]], faster("agent-mail read", "agentbus poll"), target="1")


def throughput(root, rounds):
    desk, peers = Desk(root / "desk"), Peers(root / "peers")
    os.environ["COLLABD_CONFIG_DIR"] = desk.env["COLLABD_CONFIG_DIR"]

    def ours():
        to, started = Address(str(time.time()), "main", None), time.perf_counter()
        for number in range(SENDS):
            outbox.accept(desk.db, Draft(to, f"note {number}", SCRIPT), time.time())
        wake.summon(desk.places)
        return timing.Cost(time.perf_counter() - started)

    def huey():
        command = [peers.bin / "python", "-c", HUEY, peers.root / "huey.db", str(SENDS)]
        return timing.Cost(float(subprocess.check_output(command)))

    costs = interleave({"ours": ours, "huey": huey}, max(3, rounds // 8))
    row(
        "Flushed sends in one process",
        SENDS / costs["ours"].ms,
        ("huey", SENDS / costs["huey"].ms),
        "/s",
        "1 or more",
    )
