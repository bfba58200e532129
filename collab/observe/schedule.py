"""The open part of the schedule and of notifications. Every pass reads this, so it touches no history."""

from __future__ import annotations

import time

from collab import beacons, processes
from collab.decide.snapshot import Notifications, Schedule
from collab.places import Places
from collab.store import Store, approvals, jobs, notifications, pulses, runs

# The longest day, when the clocks go back.
_DAY = 25 * 3600


def load_schedule(db: Store, now: float) -> Schedule:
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
    )


def load_notifications(places: Places, db: Store, now: float) -> Notifications:
    if not notifications.any_pressing(db):
        return Notifications()
    local = time.localtime(now)
    return Notifications(
        recent=notifications.current(db, now - _DAY),
        time_of_day=local.tm_hour * 3600 + local.tm_min * 60 + local.tm_sec + now % 1,
        tick_lingers=beacons.of_tick(places).is_lit(),
    )
