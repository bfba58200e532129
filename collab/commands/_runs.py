"""How jobs and runs are shown."""

from __future__ import annotations

import contextlib
from datetime import UTC, datetime

from collab.commands._tables import clip
from collab.commands._times import moment
from collab.errors import Unreadable
from collab.i18n import _
from collab.model import slots
from collab.model.jobs import Job, Run
from collab.schedule import grants


def run_data(run: Run) -> dict[str, object]:
    names = ("id", "name", "slot", "state", "missed", "key", "started_at", "ended_at", "message", "detail")
    return {name: getattr(run, name) for name in names}


def run_row(run: Run) -> list[str]:
    missed = _("missed={count}", count=run.missed) if run.missed else ""
    notes = (missed, run.message, run.detail.local() if run.detail else "")
    return [moment(run.slot), clip(run.name, 40), run.state.phrase.local(), "  ".join(filter(None, notes))]


def coming(job: Job) -> list[str]:
    """Its next three runs, in its own time zone."""
    from zoneinfo import ZoneInfo

    timing = job.spec.timing
    try:
        zone = ZoneInfo(timing.zone) if timing.zone else None
        times = slots.coming(timing, job.next_at, job.fired, 3)
    except (LookupError, ValueError, OSError):
        return []
    return [datetime.fromtimestamp(int(at), UTC).astimezone(zone).isoformat(" ") for at in times]


def _command_of(job: Job) -> list[str] | None:
    with contextlib.suppress(Unreadable):
        grant = grants.find(job.spec) if job.spec.has_command else None
        return grant.command.argv if grant and grant.command else None
    return None


def job_data(job: Job) -> dict[str, object]:
    spec, timing = job.spec, job.spec.timing
    return {
        "name": spec.name,
        "state": "paused" if job.paused else "active" if job.next_at else "finished",
        "to": spec.address.name,
        "next_at": job.next_at,
        "next": coming(job),
        "runs": job.fired,
        "command": _command_of(job),
        **{name: getattr(spec, name) for name in ("text", "watch", "path", "overlap")},
        **{name: getattr(timing, name) for name in ("every", "cron", "zone", "times", "until")},
    }


def job_row(job: Job, last: Run | None) -> list[str]:
    spec = job.spec
    when = _("paused") if job.paused else next(iter(coming(job)), _("finished"))
    what = spec.path or " ".join(_command_of(job) or ()) or spec.text
    return [
        spec.name,
        spec.address.name,
        when,
        last.state.phrase.local() if last else "-",
        clip(_("watch {source}", source=what) if spec.watch else what, 60),
    ]
