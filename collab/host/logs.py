"""The host's own logs: the one that can fill up, and the one that shows a wedged window."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from datetime import datetime

from collab.spans import DAY

CAP_BYTES = 10 * 1024 * 1024

# A session keeps writing in the folder of the day that it was opened.
_DAYS = 14
_TAIL_BYTES = 256 * 1024
# Command output is echoed into this log, so the whole structure of the line must match.
_PROMPT_LINE = (
    r"(?im)^\[[^\]\n]*?(?P<cn>[上下]午)?(?P<h>\d{1,2}):(?P<m>\d\d):(?P<s>\d\d)\s?(?P<en>[AP]M)?[.\d]*\]"
    r" \[\w+\] \[pid=\d+\]"
    r" \[AcpView\] +\[AcpView\]\[PromptIterator\] received prompt session=(?P<session>\S+) (?P<state>[^\n]*)"
)
_PARKED = ("route=parkInQueue", "runState=idle", "hasWaiter=false")


def days(home: str) -> list[str]:
    root = os.path.join(home, "logs")
    names = os.listdir(root) if os.path.isdir(root) else []
    return [
        os.path.join(root, name)
        for name in sorted(filter(re.compile(r"\d{4}-?\d\d-?\d\d").fullmatch, names))[-_DAYS:]
    ]


def conversation_log(day_folders: list[str], session: str) -> tuple[str, os.stat_result] | None:
    found = []
    for day in day_folders:
        path = os.path.join(day, "sdk", "conversations", f"{session}.log")
        with contextlib.suppress(OSError):
            found.append((path, os.stat(path)))
    return max(found, key=lambda item: item[1].st_mtime, default=None)


def parked_prompts(day_folders: list[str]) -> dict[str, float]:
    """The sessions whose latest prompt was parked with nothing waiting to run it, and when."""
    parked: dict[str, float] = {}
    for day in day_folders[-2:]:
        with contextlib.suppress(OSError):
            for name in os.listdir(day):
                if "__" in name and name.endswith(".log"):
                    path = os.path.join(day, name)
                    stat = os.stat(path)
                    parked |= _parked_in(path, stat.st_size, stat.st_mtime)
    return {session: at for session, at in parked.items() if at}


@functools.lru_cache(maxsize=256)
def _parked_in(path: str, size: int, written_at: float) -> dict[str, float]:
    with open(path, "rb") as file:
        file.seek(max(0, size - _TAIL_BYTES))
        tail = file.read(_TAIL_BYTES)
    lines = re.finditer(_PROMPT_LINE, tail.decode(errors="replace")) if b"parkInQueue" in tail else ()
    return {
        line["session"]: _time_of(line, written_at) if all(part in line["state"] for part in _PARKED) else 0
        for line in lines
    }


def _time_of(line: re.Match[str], written_at: float) -> float:
    """The date is in the user's own format, so take the last such time before the file was written."""
    hour, half = int(line["h"]), (line["en"] or line["cn"] or "").upper()
    if half:
        hour = hour % 12 + 12 * (half in ("PM", "下午"))
    midnight = (
        datetime.fromtimestamp(written_at).replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
    )
    at = midnight + hour * 3600 + int(line["m"]) * 60 + int(line["s"])
    return at if at <= written_at + 1 else at - DAY
