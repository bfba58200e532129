"""The last answer of each engine's gateway."""

from __future__ import annotations

from msgspec.structs import astuple

from collab.host.engines import Gateway, Probe
from collab.store import Store


def load(db: Store) -> dict[int, Probe]:
    rows = db.execute("SELECT * FROM probes")
    return {pid: Probe(at, Gateway(gateway), bool(guarded), live) for pid, at, gateway, guarded, live in rows}


def save(db: Store, pid: int, probe: Probe) -> None:
    with db:
        db.execute("INSERT OR REPLACE INTO probes VALUES (?, ?, ?, ?, ?)", (pid, *astuple(probe)))
