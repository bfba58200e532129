"""collabd.log: what went wrong where no one could be shown. It holds no message text."""

from __future__ import annotations

import contextlib
import os
import re
import time

from collab.files import private
from collab.host.credentials import without_password
from collab.places import Places

_MAX_BYTES = 512 * 1024
_TIME = "%Y-%m-%d %H:%M:%S"
_ENTRY = r"(?m)^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) \d+ ([a-z-]+) "


def write(places: Places, event: str, detail: str) -> None:
    when = time.strftime(_TIME)
    line = f"{when} {os.getpid()} {event} {without_password(places.home, detail)}\n"
    # The disk may be what is wrong. The older half is dropped in place: rotating would delete a file.
    with (
        contextlib.suppress(OSError),
        open(places.log, "a+b", opener=private) as file,
    ):
        if file.tell() > _MAX_BYTES:
            file.seek(-_MAX_BYTES // 2, os.SEEK_END)
            newer = file.read().partition(b"\n")[2]
            file.truncate(0)
            file.write(newer)
        file.write(line.encode(errors="replace"))


def write_failure(places: Places, event: str) -> None:
    import traceback

    write(places, event, traceback.format_exc().rstrip())


def entries(places: Places, since: float | None = None) -> list[tuple[str, str, str]]:
    """The time, the event and the detail of each."""
    if not os.path.isfile(places.log):
        return []
    with open(places.log, encoding="utf-8", errors="replace") as file:
        parts = re.split(_ENTRY, file.read())
    first = time.strftime(_TIME, time.localtime(since)) if since else ""
    return [entry for entry in zip(parts[1::3], parts[2::3], parts[3::3], strict=True) if entry[0] >= first]
