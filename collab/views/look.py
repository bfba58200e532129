"""The tick's own picture, for commands that only look. It writes nothing and waits for no lock."""

from __future__ import annotations

import time
from collections.abc import Collection

from msgspec.structs import replace

from collab.decide.plan import Plan, decide
from collab.host.engines import Engine, Gateway
from collab.observe import observe
from collab.places import Places
from collab.store import Store


def look(places: Places, db: Store, *, afresh: bool = False, also: Collection[str] = ()) -> Plan:
    """Ask the gateways that no tick has asked; with `afresh`, all of them."""

    def adjust(engines: dict[int, Engine]) -> dict[int, Engine]:
        wanted = [e for e in engines.values() if e.endpoint and (afresh or e.gateway is Gateway.UNASKED)]
        return engines | (_ask(places, wanted) if wanted else {})

    return decide(observe(places, db, time.time(), adjust, also).snapshot)


def _ask(places: Places, engines: list[Engine]) -> dict[int, Engine]:
    from concurrent.futures import ThreadPoolExecutor

    from collab.host import credentials, gateway

    password, now = credentials.password(places.home), time.time()
    with ThreadPoolExecutor(len(engines)) as pool:
        probes = pool.map(lambda engine: gateway.probe(engine, password, now), engines)
    # That we have no password says nothing about the session.
    return {
        engine.pid: replace(engine, probe=engine.probe.updated(probe))
        for engine, probe in zip(engines, probes, strict=True)
        if probe.gateway is not Gateway.LOCKED
    }
