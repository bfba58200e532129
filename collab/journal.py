"""collabd.log: what went wrong where no one could be shown. It holds no message text."""

from __future__ import annotations

import contextlib
import os
import time

from collab.files import private
from collab.host.credentials import without_password
from collab.places import Places

_MAX_BYTES = 512 * 1024


def write(places: Places, event: str, detail: str) -> None:
    when = time.strftime("%Y-%m-%d %H:%M:%S")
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
