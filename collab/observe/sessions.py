"""Putting together one picture of each session that matters. The many old ones cost a stat each."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct

from collab.decide.snapshot import Presence, Session, Snapshot
from collab.errors import cannot_read
from collab.folders import folder_key
from collab.host import credentials, desktop, transcripts
from collab.host.desktop import Listing
from collab.host.reading import Reading
from collab.host.transcripts import Transcript
from collab.i18n import Phrase
from collab.model import titles
from collab.model.roles import Claim
from collab.observe.activity import note_activity, note_files
from collab.observe.claims import date_claim, pass_on_claims
from collab.observe.liveness import Liveness
from collab.places import Places
from collab.store import Store, claims, facts, readings
from collab.store.facts import Fact
from collab.store.readings import Cached
from collab.store.sizes import Growth


class Learnt(Struct):
    readings: dict[str, Cached] = {}
    vanished: Collection[str] = ()
    claims: dict[str, Claim] = {}
    growths: dict[str, Growth] | None = None

    def __bool__(self) -> bool:
        return bool(self.readings or self.vanished or self.claims or self.growths is not None)


def find_sessions(
    places: Places,
    db: Store,
    snapshot: Snapshot,
    liveness: Liveness,
    listings: dict[str, Listing] | None,
    also: Collection[str],
) -> tuple[dict[str, Session], Learnt]:
    """`listings` is None if the desktop's database cannot be read."""
    files = transcripts.find_all(places.home)
    learnt, unreadable, marked = _read_news(places, db, files, {message.id for message in snapshot.mail})
    known, looked_at = claims.load(db), facts.get(db, Fact.LOOKED_AT)
    listed = listings or {}
    marked |= {session for session, row in listed.items() if row.title and titles.mark_of(row.title)}
    marked |= {session for session, claim in known.items() if claim.role}
    sessions = {}
    for session_id in _with_heirs({*marked, *liveness.open, *_mentioned(snapshot), *also}, liveness):
        cached = learnt.readings.get(session_id) or (
            readings.load(db, session_id) if session_id in files else None
        )
        session = sessions[session_id] = _session(session_id, cached, listed.get(session_id), liveness)
        session.written_at = files[session_id].written_at if session_id in files else 0
        session.unreadable = unreadable.get(session_id)
        claim = date_claim(session, known.get(session_id), looked_at)
        if claim and claim != known.get(session_id) and listings is not None:
            learnt.claims[session_id] = claim
        session.claim = claim if claim and claim.role and not claim.set_aside and not session.gone else None
        note_activity(session, liveness.signals.get(session_id), places, db)
    pass_on_claims(sessions, liveness.signals)
    learnt.growths = note_files(places, db, [s for s in sessions.values() if s.is_open], files, snapshot.now)
    return sessions, learnt


def _read_news(
    places: Places, db: Store, files: dict[str, Transcript], awaited: set[str]
) -> tuple[Learnt, dict[str, Phrase], set[str]]:
    stamps, marked = readings.index(db)
    learnt, unreadable = Learnt(vanished=stamps.keys() - files.keys()), {}
    for session, file in files.items():
        if stamps.get(session) == file.stamp:
            continue
        try:
            cached = learnt.readings[session] = _read(places, file, readings.load(db, session), awaited)
        except OSError as error:
            unreadable[session] = cannot_read(file.path, error).why
        else:
            (marked.add if cached.marked else marked.discard)(session)
    return learnt, unreadable, marked & files.keys()


def _read(places: Places, file: Transcript, earlier: Cached | None, awaited: set[str]) -> Cached:
    reading = transcripts.read_on(file, earlier.reading if earlier else None)
    reading.redact(lambda text: credentials.without_password(places.home, text))
    # A new receipt is kept even if its message is not known yet: a Stop hook may have just handed it over.
    for finished in earlier.reading.receipts.keys() - awaited if earlier else ():
        reading.receipts.pop(finished, None)
    folder = (earlier and earlier.folder) or (reading.cwd and folder_key(reading.cwd))
    return Cached(file.stamp, titles.mark_of(reading.title) is not None, folder, reading)


def _mentioned(snapshot: Snapshot) -> set[str]:
    registered = (session for entry in snapshot.registry for session in entry.roles.values())
    mains = (succession.session for succession in snapshot.successions.values())
    mailed = (one for m in snapshot.mail for one in (m.session, m.to.session, m.sender.session) if one)
    return {*registered, *mains, *mailed}


def _with_heirs(sessions: set[str], liveness: Liveness) -> list[str]:
    for session in list(sessions):
        while (said := liveness.signals.get(session)) and said.heir and said.heir not in sessions:
            sessions.add(session := said.heir)
    return sorted(sessions)


def _session(session_id: str, cached: Cached | None, listing: Listing | None, liveness: Liveness) -> Session:
    reading = cached.reading if cached else Reading()
    listing = listing or Listing("", "", "", 0, False)
    naming, said = liveness.open.get(session_id), liveness.signals.get(session_id)
    cwd = listing.cwd or reading.cwd or (said.cwd if said else "") or (naming.engine.cwd if naming else "")
    folder = cached.folder if cached and cwd == reading.cwd else cwd and folder_key(cwd)
    title = listing.title or reading.title
    mark = titles.mark_of(title)
    return Session(
        id=session_id,
        cwd=cwd,
        folder="" if desktop.is_scratch(folder) else folder,
        title=title,
        ai_title=listing.ai_title or reading.ai_title,
        topic=mark.topic if mark else "",
        claimant=session_id,
        heir=said.heir if said else None,
        created_at=listing.created_at or reading.created_at,
        gone=listing.gone,
        presence=Presence.OPEN if naming else Presence.UNKNOWN if liveness.uncertain else Presence.CLOSED,
        engine=naming.engine if naming else None,
        named_by_hook=bool(naming and naming.by_hook),
        reading=reading,
    )
