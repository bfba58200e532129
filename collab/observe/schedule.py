"""The open part of the schedule. Every pass reads this, so it touches no history."""

from __future__ import annotations

import time

from collab import beacons, processes
from collab.decide.snapshot import Notices, Schedule
from collab.places import Places
from collab.store import Store, approvals, jobs, pulses, pushes, runs

# The longest day, when the clocks go back.
_DAY = 25 * 3600


def load_schedule(places: Places, db: Store, now: float) -> Schedule:
    open_runs = runs.open_runs(db)
    return Schedule(
        jobs=jobs.live(db),
        runs=open_runs,
        orphans={
            run.id for run in open_runs if run.pid and not processes.is_alive(run.pid, run.started_at or 0)
        },
        dead_mail=runs.dead_mail(db) if open_runs else {},
        called_back=runs.called_back(db),
        approvals=approvals.asked(db),
        refused_pulses=pulses.refused_teams(db, now - _DAY),
        notices=_notices(places, db, now) if pushes.any_pressing(db) else Notices(),
    )


def _notices(places: Places, db: Store, now: float) -> Notices:
    local = time.localtime(now)
    return Notices(
        pushes=pushes.current(db, now - _DAY),
        time_of_day=local.tm_hour * 3600 + local.tm_min * 60 + local.tm_sec + now % 1,
        tick_lingers=beacons.of_tick(places).is_lit(),
    )
