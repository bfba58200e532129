"""Whether the environment, the gateway, the desktop's database and the transcript name the same session."""

from __future__ import annotations

import os

from collab import processes
from collab.decide.snapshot import Session, Snapshot
from collab.doctor.findings import SEND_REPORT, Finding, note, ok, problem
from collab.errors import Unreadable
from collab.host import desktop
from collab.i18n import Phrase
from collab.places import Places

_REOPEN = Phrase("Close this session and open it again.")


def check(places: Places, snapshot: Snapshot, session: Session, asked_at: float) -> list[Finding]:
    return [
        ok("environment", Phrase("The environment names {session}.", session=session.id)),
        _gateway(snapshot, session, asked_at),
        _database(places, session),
        _transcript(places, session),
    ]


def _gateway(snapshot: Snapshot, session: Session, asked_at: float) -> Finding:
    engine = snapshot.engines.get(processes.engine_above(direct_child=False) or 0) or session.engine
    if not engine and not snapshot.uncertain:
        return problem("gateway", Phrase("No running engine holds this session."), _REOPEN)
    live = engine.probe.live if engine and engine.probe.at >= asked_at else None
    if not live:
        return note("gateway", Phrase("No gateway says which session this is."))
    if live != session.id:
        return problem(
            "gateway", Phrase("This engine's gateway names another session, {other}.", other=live), _REOPEN
        )
    return ok("gateway", Phrase("The gateway names the same session."))


def _database(places: Places, session: Session) -> Finding:
    if not os.path.exists(desktop.path(places.home)):
        return note("database", Phrase("This host has no desktop database."))
    try:
        listing = desktop.listings(places.home, session.id).get(session.id)
    except Unreadable as error:
        return problem("database", error.why, SEND_REPORT)
    if not listing:
        return problem("database", Phrase("The desktop's database does not list this session."), SEND_REPORT)
    if listing.gone:
        return problem(
            "database", Phrase("This session was deleted or archived."), Phrase("Restore it in the app.")
        )
    if listing.title and session.reading.title not in ("", listing.title):
        text = Phrase(
            "The database's title counts. The transcript has another: {title}", title=session.reading.title
        )
        return note("database", text)
    return ok("database", Phrase("The desktop's database lists it."))


def _transcript(places: Places, session: Session) -> Finding:
    if session.unreadable:
        return problem("transcript", session.unreadable, Phrase("Let your user read that file."))
    if not session.written_at:
        text = Phrase("It has no transcript in {home}.", home=places.home)
        return problem("transcript", text, Phrase("Run `collabd doctor`, which lists the other homes."))
    if session.heir:
        text = Phrase("It was cleared, and its role has passed to {heir}.", heir=session.heir)
        return note("transcript", text)
    return ok("transcript", Phrase("Its transcript is there."))
