"""The host's engine processes, as their pid files describe them."""

from __future__ import annotations

import os
import re
from datetime import datetime
from enum import StrEnum

import msgspec

from collab import processes

_LOOPBACK = re.compile(
    r"(?i)(?:http://)?(localhost|\[::1\]|127(?:\.(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3}):(\d{1,5})/?"
)
_PLACEHOLDERS = ("interactive-", "prewarm-")


class Gateway(StrEnum):
    UNASKED = "unasked"
    READY = "ready"
    # It answers, but has no route for a reply.
    OLD = "old"
    # It refuses even the password that its own hooks are given.
    LOCKED = "locked"
    SILENT = "silent"
    NONE = "none"


class Probe(msgspec.Struct, frozen=True):
    at: float = 0
    gateway: Gateway = Gateway.UNASKED
    guarded: bool = False
    live: str | None = None

    def updated(self, newer: Probe) -> Probe:
        if newer.gateway is Gateway.SILENT:
            # Silence says nothing about which session it holds.
            return Probe(newer.at, Gateway.SILENT, self.guarded, self.live)
        if newer.gateway is Gateway.READY and self.gateway is Gateway.OLD:
            # It answers `/live`, but a reply has already found no route.
            return Probe(newer.at, Gateway.OLD, newer.guarded, newer.live)
        return newer


class Engine(msgspec.Struct, frozen=True):
    """A living process that holds sessions."""

    pid: int
    started_at: float
    endpoint: str | None = None
    cwd: str = ""
    # The session in its pid file, which goes stale.
    hint: str | None = None
    # It has no pid file, and holds many sessions at once.
    resident: bool = False
    probe: Probe = Probe()
    # This process has no password that the gateway takes. Another tick may have.
    barred: bool = False
    answers_doorbell: bool = False

    @property
    def gateway(self) -> Gateway:
        return self.probe.gateway if self.endpoint else Gateway.NONE


class _Identity(msgspec.Struct, rename="camel"):
    proc_start: datetime | None = None


class _PidFile(msgspec.Struct, rename="camel"):
    started_at: float | None = None
    session_id: str | None = None
    cwd: str | None = None
    endpoint: str | None = None
    process_identity: _Identity | None = None


def loopback(endpoint: str) -> str | None:
    """The endpoint in one spelling, or None unless it is plainly on this machine."""
    found = _LOOPBACK.fullmatch(endpoint.strip()) if endpoint.isascii() else None
    if not found or int(found[2]) > 65535:
        return None
    return f"http://{found[1].lower().replace('localhost', '127.0.0.1')}:{found[2]}"


def find_all(home: str, ports: dict[int, int]) -> tuple[dict[int, Engine], dict[int, str]]:
    """The living engines, and the pid files of living processes that we cannot understand.

    `ports` are those that hooks reported, for engines that write no endpoint.
    """
    folder = os.path.join(home, "sessions")
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    pids = {int(name[:-5]) for name in names if name.endswith(".json") and name[:-5].isdecimal()}
    engines, strange = {}, {}
    for pid in sorted(processes.running(pids)):
        path = os.path.join(folder, f"{pid}.json")
        try:
            if (started := processes.started_at(pid)) and (engine := _read(path, pid, started, ports)):
                engines[pid] = engine
        except FileNotFoundError:
            continue
        except (OSError, ValueError, msgspec.DecodeError):
            strange[pid] = path
    return engines, strange


def _read(path: str, pid: int, started: float, ports: dict[int, int]) -> Engine | None:
    with open(path, "rb") as file:
        written_at = os.fstat(file.fileno()).st_mtime
        if not processes.same_process(started, written_at):
            return None
        record = msgspec.json.decode(file.read(), type=_PidFile)
    born = record.process_identity and record.process_identity.proc_start
    declared = born.timestamp() if born else (record.started_at or 0) / 1000 or written_at
    if not processes.same_process(started, declared):
        return None
    # Linux's figure is up to a second early, and a crashed engine's last record must not pass for this one's.
    started = max(started, min(declared, started + 1))
    endpoint = record.endpoint or (f"127.0.0.1:{ports[pid]}" if pid in ports else "")
    hint = (
        record.session_id if record.session_id and not record.session_id.startswith(_PLACEHOLDERS) else None
    )
    return Engine(pid, started, loopback(endpoint), record.cwd or "", hint)
