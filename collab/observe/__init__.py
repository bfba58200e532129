"""Looking at the host and the store. Nothing here writes, except `remember`."""

from __future__ import annotations

from collections.abc import Callable, Collection

from msgspec import Struct

from collab import processes, registry, tickers, wake
from collab.config import Config
from collab.decide.snapshot import Snapshot
from collab.errors import Unreadable
from collab.host import desktop
from collab.host.engines import Engine
from collab.model.brakes import counted_since
from collab.model.mail import Origin, State
from collab.model.tasks import idle_key
from collab.observe.liveness import Liveness, find_liveness
from collab.observe.schedule import load_notifications, load_schedule
from collab.observe.sessions import Learnt, find_sessions
from collab.places import Places
from collab.store import (
    Store,
    alerts,
    claims,
    dispatches,
    facts,
    messages,
    readings,
    retention,
    signals,
    sizes,
    successions,
    tasks,
    wakeups,
)
from collab.store.facts import Fact

# More than the longest exchange that the breaker has to see whole, among other sessions' mail.
_TRAFFIC = 400


class Observation(Struct):
    snapshot: Snapshot
    learnt: Learnt
    liveness: Liveness


def observe(
    places: Places,
    db: Store,
    now: float,
    adjust: Callable[[dict[int, Engine]], dict[int, Engine]] = dict,
    also: Collection[str] = (),
) -> Observation:
    """`adjust` adds what the caller knows about the engines; `also` names sessions to look at in any case.

    The order matters. Mail is read first, then processes, then transcripts, so that "its process is gone
    and its id is absent" cannot be true of a message that was written just before the process went.
    """
    snapshot = _from_store(places, db, now)
    for pid in {message.pid for message in snapshot.mail if message.pid and message.state is State.POSTED}:
        if started := processes.started_at(pid):
            snapshot.process_starts[pid] = started
    liveness = find_liveness(places, db, adjust)
    snapshot.engines, snapshot.strange_files = liveness.engines, liveness.strange_files
    snapshot.uncertain = liveness.uncertain
    try:
        snapshot.config = Config.load()
    except Unreadable as error:
        snapshot.config_unknown = error.why
    try:
        snapshot.registry = registry.load(places)
    except Unreadable as error:
        snapshot.roles_unknown = error.why
    listings = None
    try:
        listings = desktop.listings(places.home)
    except Unreadable as error:
        snapshot.roles_unknown = error.why
    snapshot.sessions, learnt = find_sessions(places, db, snapshot, liveness, listings, also)
    return Observation(snapshot, learnt, liveness)


def _from_store(places: Places, db: Store, now: float) -> Snapshot:
    mail = messages.open_messages(db)
    open_tasks = tasks.open_tasks(db)
    released_at = facts.get(db, Fact.RELEASED_AT)
    talking = any(message.state is State.QUEUED and message.sender.origin is Origin.AGENT for message in mail)
    return Snapshot(
        now=now,
        mail=mail,
        traffic=wakeups.traffic(db, _TRAFFIC) if talking else [],
        spent=wakeups.spent_since(db, counted_since(now, released_at)),
        released_at=released_at,
        paused=wake.is_paused(places),
        inbox=alerts.open_alerts(db),
        successions=successions.latest(db),
        tasks=open_tasks,
        dispatches=dispatches.load(db),
        told=messages.own_keys(
            db, [idle_key([t for t in open_tasks if t.team == team]) for team in {t.team for t in open_tasks}]
        ),
        pruned_at=retention.last_pruned(db),
        tickers=len(tickers.living(db)),
        schedule=load_schedule(db, now),
        notifications=load_notifications(places, db, now),
    )


def remember(db: Store, observation: Observation) -> None:
    """Keep what was learnt, so that the next tick reads only what is new."""
    learnt, now = observation.learnt, observation.snapshot.now
    if not (learnt or observation.liveness.dead):
        return
    with db:
        for session, cached in learnt.readings.items():
            readings.save(db, session, cached)
        readings.forget(db, learnt.vanished)
        for session, claim in learnt.claims.items():
            claims.save(db, session, claim)
        if learnt.growths is not None:
            sizes.save(db, learnt.growths)
        signals.forget_processes(db, observation.liveness.dead, before=now)
        if not observation.snapshot.roles_unknown:
            facts.put(db, Fact.LOOKED_AT, now)
