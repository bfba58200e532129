"""Which hook events this host has fired, and when."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.snapshot import Snapshot
from collab.doctor.findings import SEND_REPORT, Finding, note, ok, problem, warning
from collab.host.hooks import Event
from collab.i18n import Phrase
from collab.spans import span
from collab.store import Store, checks, signals

NO_DOORBELL = Phrase(
    "Open a new session. If that does not help, keep a session in a role open:"
    " its hook stays to watch for mail."
)
# A turn's hooks fire within this of its records.
_LAG_SECONDS = 600


def check(db: Store, snapshot: Snapshot) -> Iterator[Finding]:
    fired = signals.last_fired(db)
    restart = Phrase("Open a new session and type anything. If this stays, restart the app.")
    if not fired:
        yield warning("events", Phrase("No hook has fired yet."), restart)
        return
    for event in Event:
        yield _last_firing(event, fired.get(event), snapshot.now)
    prompted_at = max((session.reading.prompted_at for session in snapshot.sessions.values()), default=0)
    if prompted_at > max(fired.values()) + _LAG_SECONDS:
        yield problem("events", Phrase("Sessions have taken turns since the last hook fired."), restart)
    if Event.STOP in fired and not checks.any_session_named(db):
        text = Phrase("Hooks fire, but their input is in a form that collabd does not know.")
        yield problem("host-format", text, SEND_REPORT)


def _last_firing(event: Event, at: float | None, now: float) -> Finding:
    if at:
        return ok("events", Phrase("{event} last fired {age} ago.", event=str(event), age=span(now - at)))
    if event in (Event.NOTIFICATION, Event.PERMISSION):
        return note(
            "events", Phrase("{event} has not been seen. It needs a permission prompt.", event=str(event))
        )
    remedy = Phrase("Run `collabd doctor --live` in a new session.")
    return note("events", Phrase("{event} has never fired.", event=str(event)), remedy)
