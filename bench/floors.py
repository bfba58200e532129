"""Where the time of a process goes: what Python and our libraries cost before any of our own work."""

import sys

from bench import timing
from bench.desk import Desk
from bench.peers import Peers

START = "import os, sys; sys.path += {path!r}; from collab.__main__ import lighten_imports; lighten_imports()"
# Each row also has the imports of those above it.
LIBRARIES = {
    "Python itself": "",
    "With argparse and sqlite3": "import argparse, sqlite3",
    "And msgspec, json and tomllib": "import json, msgspec, tomllib",
    "And psutil": "import psutil",
    "And filelock": "import filelock",
    "And httpx with its transport": "import httpx, httpcore",
}


def floors(root, rounds):
    desk, peers = Desk(root / "desk"), Peers(root / "peers")
    contenders, code = {}, START.format(path=sys.path)
    for name, imports in LIBRARIES.items():
        code += f"\n{imports}"
        argv = [sys.executable, "-I", "-S", "-X", "utf8", "-c", f"{code}\nos._exit(0)"]
        contenders[name] = lambda argv=argv: timing.run(argv, desk.env)
    contenders["`send`"] = lambda: desk.run("send", "main", "hi", "--quiet")
    contenders["`status`"] = lambda: desk.run("status")
    contenders["agentbus poll"] = lambda: peers.run("ab", "poll", "--as", "human")
    print("\n| Process | ms |\n|---|--:|")
    for name, cost in timing.interleave(contenders, rounds).items():
        print(f"| {name} | {cost.ms:.1f} |", flush=True)
