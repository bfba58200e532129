"""Every command that returns by itself, in a new home, an old one and a busy one."""

import itertools
import shlex

from bench.desk import Desk
from bench.timing import interleave, peak_mb

# The target for these in an old home is 1.5 times a new one.
MAIN = ("--tick", "status", "send w0 hi")
# A word in capitals stands for something that is made before each run.
OTHERS = (
    *("inbox", "sessions", "sessions --all", "whoami", "brief", "digest", "board --json", "--tick --dry-run"),
    *("log", "log nowhere", "export --out all.jsonl", "doctor", "trace NOTE", "show NOTE", "read", "read w2"),
    *(
        "dead",
        "ask w0 why",
        "reply QUESTION so",
        "close QUESTION",
        "cancel NOTE",
        "notify news",
        "handover so",
    ),
    *("task list", "task add more", "task take TASK", "lease list", "lease take docs/a.md", "job list"),
    *("job add daily --every 1d --text hi --replace", "job history", "approval ask leave", "approval list"),
    *("deny APPROVAL", "role set main MAIN", "join main", "dispatch w9 --cancel", "resume"),
)
SERIAL = itertools.count()
MAKERS = {
    "NOTE": lambda desk: desk.ask("send", "w1", "hi")["id"],
    "QUESTION": lambda desk: desk.ask("ask", "main", "why")["id"],
    "TASK": lambda desk: desk.ask("task", "add", "more")["id"],
    "APPROVAL": lambda desk: desk.ask("approval", "ask", f"leave {next(SERIAL)}")["id"],
    "MAIN": lambda desk: desk.main.id,
}


def homes(root, rounds, scale=1):
    desks = new, old, busy = [Desk(root / name) for name in ("new", "old", "busy")]
    old.grow_old(scale)
    busy.grow_busy(scale)
    print(f"\nOld and busy at {scale} times their usual size, in ms.\n")
    print("| Work | New | Old | Ratio | Busy |\n|---|--:|--:|--:|--:|")
    _row("The first tick", *(desk.run("--tick").ms for desk in desks))
    for line in (*MAIN, *OTHERS):
        contenders = {desk: lambda desk=desk, line=line: _run(desk, line) for desk in desks}
        costs = interleave(contenders, rounds if line in MAIN else max(3, rounds // 6))
        _row(f"`{line}`", *(cost.ms for cost in costs.values()))
        for desk in desks:
            desk.run("--tick")
    peaks = (
        max(peak_mb([desk.launcher, verb], desk.env, desk.workspace) for verb in ("--tick", "status"))
        for desk in (new, old, busy)
    )
    _row("Most memory of a tick or `status`, in MB", *peaks)


def tenfold(root, rounds):
    homes(root, max(3, rounds // 5), scale=10)


def _run(desk, line):
    argv = [MAKERS[word](desk) if word in MAKERS else word for word in shlex.split(line)]
    return desk.run(*argv, session=desk.main)


def _row(work, new, old, busy):
    print(f"| {work} | {new:,.0f} | {old:,.0f} | {old / new:.2f} | {busy:,.0f} |", flush=True)
