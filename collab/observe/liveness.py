"""Which sessions are open: those that a living process names, through its gateway or its latest hook."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from collab import processes
from collab.host import engines as pid_files
from collab.host.engines import Engine, Gateway, Probe
from collab.places import Places
from collab.store import Store, probes, signals
from collab.store.signals import Signals


class Naming(Struct, frozen=True):
    engine: Engine
    at: float
    by_hook: bool


class Liveness(Struct):
    engines: dict[int, Engine]
    open: dict[str, Naming]
    # An engine that may hold any session has not said which.
    uncertain: bool
    signals: dict[str, Signals]
    strange_files: list[str]
    dead: set[int]


def find_liveness(
    places: Places, db: Store, adjust: Callable[[dict[int, Engine]], dict[int, Engine]]
) -> Liveness:
    heard, asked, doorbells = signals.current(db), probes.load(db), signals.doorbells(db)
    starts = {pid: processes.started_at(pid) for pid in {said.pid for said in heard.values() if said.pid}}
    hooks: defaultdict[int, list[Signals]] = defaultdict(list)
    for said in sorted(heard.values(), key=lambda said: said.named_at):
        if said.pid and processes.same_process(starts[said.pid], said.named_at):
            hooks[said.pid].append(said)
    ports = {pid: said[-1].port for pid, said in hooks.items() if said[-1].port}
    engines, strange = pid_files.find_all(places.home, ports)
    for pid in hooks.keys() - engines.keys():
        engines[pid] = Engine(pid, starts[pid] or 0, resident=pid not in strange)
    for pid, engine in engines.items():
        probe = asked.get(pid, Probe())
        engines[pid] = replace(
            engine,
            probe=probe if processes.same_process(engine.started_at, probe.at) else Probe(),
            answers_doorbell=processes.same_process(engine.started_at, doorbells.get(pid, 0)),
        )
    engines = adjust(engines)
    named = {pid: _named_by(engine, hooks[pid]) for pid, engine in engines.items()}
    namings = sorted((item for items in named.values() for item in items), key=lambda item: item[1].at)
    unheard = (engine for pid, engine in engines.items() if not named[pid])
    return Liveness(
        engines=engines,
        open=dict(namings),
        uncertain=any(engine.gateway is Gateway.UNASKED for engine in unheard),
        signals=heard,
        strange_files=list(strange.values()),
        dead=(starts.keys() | asked.keys()) - engines.keys(),
    )


def _named_by(engine: Engine, hooks: list[Signals]) -> list[tuple[str, Naming]]:
    if engine.resident:
        return [
            (said.session, Naming(engine, said.named_at, by_hook=True)) for said in hooks if not said.heir
        ]
    probe, latest = engine.probe, hooks[-1] if hooks else None
    if latest and (probe.live in (None, latest.session) or latest.named_at > probe.at):
        return [(latest.session, Naming(engine, latest.named_at, by_hook=True))]
    # The desktop may name no session while it is idle. A reply to the wrong one is only refused.
    session = probe.live or (engine.hint if probe.gateway is Gateway.READY else None)
    return [(session, Naming(engine, probe.at, by_hook=False))] if session else []
