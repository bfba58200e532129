"""Keeping board.html fresh from the tick. Most calls cost one stat, and import nothing."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from collab import __version__, journal
from collab.decide.plan import Plan
from collab.files import made_private
from collab.model.alerts import Filed
from collab.places import Places
from collab.store import Store, history

# A page takes time in proportion to its size, so this holds the work to about 0.05% of a core.
_BYTES_PER_SECOND, _SOONEST_SECONDS = 12_000, 5
# A lingering tick writes an unchanged board this often, which is how the page knows that it lives.
HEARTBEAT_SECONDS = 300
_RETRY_SECONDS = 60
_SIZE_STEP = 100 * 1024

_failed_at: dict[str, float] = {}


class Mode(StrEnum):
    LIVE = "live"
    # Nothing was owed, so the tick left.
    RESTING = "resting"
    UNATTENDED = "unattended"
    COPY = "copy"


class Header(NamedTuple):
    """The file's first line. `key` stays the same, and lets an open page read the file's next version."""

    stamp: str = "-"
    key: str = "-"

    def line(self) -> bytes:
        return f"<!doctype html><!-- {self.stamp} {self.key} -->\n".encode()


def refresh(places: Places, db: Store, plan: Plan, leaving: bool) -> None:
    now, mode = plan.snapshot.now, Mode.RESTING if leaving else Mode.LIVE
    if 0 <= now - _failed_at.get(places.board, 0) < _RETRY_SECONDS:
        return
    try:
        if _is_due(places, db, plan, mode):
            from collab.views.inbox import open_items

            # This tick may not be one that lingers, but it is alive.
            inbox = [item for item in open_items(places, plan) if item.alert.kind != "no-tick"]
            write(places, db, plan, inbox, mode, spare="new")
    except Exception:
        # Mail matters more than any fault here.
        _failed_at[places.board] = now
        journal.write_failure(places, "board-failed")


def write(places: Places, db: Store, plan: Plan, inbox: list[Filed], mode: Mode, spare: str) -> None:
    from collab.board import page

    earlier = _header(places)
    header = Header(_stamp(db, plan, mode), earlier.key if earlier else os.urandom(12).hex())
    parts = page.render(db, plan, inbox, mode, header)
    with history.in_passing(db):
        _swap_in(places.board, f"{places.board}.{spare}", parts, plan.snapshot.now)


def _is_due(places: Places, db: Store, plan: Plan, mode: Mode) -> bool:
    try:
        file = os.stat(places.board)
    except FileNotFoundError:
        return any(history.version(db))
    age = abs(plan.snapshot.now - file.st_mtime)
    if mode is Mode.LIVE:
        if age >= HEARTBEAT_SECONDS:
            return True
        # A notification links here, so its alert does not wait.
        alerted = any(item.raised_at > file.st_mtime for item in plan.snapshot.inbox)
        if age < max(_SOONEST_SECONDS, file.st_size / _BYTES_PER_SECOND) and not alerted:
            return False
    header = _header(places)
    return not header or header.stamp != _stamp(db, plan, mode)


def _header(places: Places) -> Header | None:
    try:
        with open(places.board, encoding="utf-8", errors="replace") as file:
            words = file.readline(100).split()
    except FileNotFoundError:
        return None
    return Header(*words[2:4]) if len(words) == 5 and words[3].isalnum() else None


def _stamp(db: Store, plan: Plan, mode: Mode) -> str:
    """Changes when the page would."""
    snapshot = plan.snapshot
    sessions = [
        (role.key, s.id, s.title, s.presence, s.activity, [file.size // _SIZE_STEP for file in s.files])
        for _team, role in plan.teams.members()
        for s in [role.session]
    ]
    state = (
        (__version__, mode, history.version(db), sessions, len(snapshot.mail), snapshot.pruned_at),
        [(item.serial, item.dismissed, item.alert.level) for item in snapshot.inbox],
        [(task.number, task.version) for task in snapshot.tasks],
        [(run.id, run.state) for run in snapshot.schedule.runs],
        [one.id for one in snapshot.schedule.approvals],
    )
    return f"{zlib.crc32(ascii(state).encode()):08x}"


def _swap_in(path: str, spare: str, parts: Iterable[bytes], at: float) -> None:
    """Write `spare`, and put it in the place of `path`, dated `at`."""
    with open(spare, "wb", opener=made_private) as file:
        file.writelines(parts)
    try:
        os.replace(spare, path)
    except PermissionError:
        # On Windows a file that someone has open cannot be replaced, but can usually be written.
        with open(spare, "rb") as new, open(path, "wb", opener=made_private) as old:
            old.writelines(new)
    os.utime(path, (at, at))
