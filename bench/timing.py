"""Timing whole processes, in turns, so that a busy moment hits every contender alike."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    ms: float
    cpu_ms: float = 0
    # Until its first line of output or its exit, which is when the host lets a turn go on.
    held_ms: float = 0


def run(argv, env, cwd=None, stdin=b""):
    source, sink = os.pipe()
    os.write(sink, stdin)
    os.close(sink)
    started = time.perf_counter()
    pipes = {"stdin": source, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([str(word) for word in argv], env=env, cwd=cwd, **pipes) as process:
        os.close(source)
        output = process.stdout.readline()
        released = time.perf_counter() if output.startswith(b'{"async"') else None
        output += process.stdout.read()
        _pid, status, usage = os.wait4(process.pid, 0)
        ended, process.returncode = time.perf_counter(), os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{argv} exited {process.returncode}: {output[-500:]!r}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost((ended - started) * 1000, cpu * 1000, ((released or ended) - started) * 1000)


def peak_mb(argv, env, cwd):
    """Through a small parent, since a child's peak includes what it inherited before `exec`."""
    script = (
        "import os,sys;print(os.wait4(os.posix_spawn(sys.argv[1],sys.argv[1:],os.environ),0)[2].ru_maxrss)"
    )
    output = subprocess.check_output([sys.executable, "-S", "-c", script, *map(str, argv)], env=env, cwd=cwd)
    return int(output.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)


def interleave(contenders, rounds):
    """The median cost of each contender, after one round to warm the caches."""
    costs = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, measure in contenders.items():
            costs[name].append(measure())
    return {name: Cost(*map(statistics.median, zip(*runs[1:], strict=True))) for name, runs in costs.items()}


def row(work, ours, other, unit="ms", target=""):
    ratio = f"{ours / other[1]:.2f}" if other else ""
    against = f"{other[0]} {other[1]:,.1f}" if other else ""
    print(
        f"| {work} | {ours:,.{2 if ours < 1 else 1}f} {unit} | {against} | {ratio} | {target} |", flush=True
    )
