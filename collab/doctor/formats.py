"""Host files that collabd does not understand. Left unsaid, they would look like an empty, idle host."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.snapshot import Session, Snapshot
from collab.doctor.findings import SEND_REPORT, Finding, note, ok, problem, warning
from collab.errors import Unreadable
from collab.host import desktop
from collab.host.transcripts import Transcript
from collab.i18n import Phrase
from collab.places import Places
from collab.store import Store, signals

# More than a session writes before its first prompt.
_OPENING_BYTES = 16 * 1024
# A transcript may be created just after the first Stop.
_SETTLE_SECONDS = 5


def check(places: Places, db: Store, snapshot: Snapshot, files: dict[str, Transcript]) -> Iterator[Finding]:
    for path in snapshot.strange_files:
        yield _unknown(path)
    try:
        desktop.listings(places.home)
    except Unreadable as error:
        yield problem("host-format", error.why, SEND_REPORT)
    stops = {session: said.stopped_at for session, said in signals.current(db).items()}
    found = [
        finding
        for session in snapshot.sessions.values()
        for finding in _check_session(
            session, files.get(session.id), 0 < stops.get(session.id, 0) < snapshot.now - _SETTLE_SECONDS
        )
    ]
    yield from found
    if not files:
        text = Phrase("There is no transcript in {home}.", home=places.home)
        yield warning(
            "transcripts", text, Phrase("Type anything in a session. If this stays, the home is wrong.")
        )
    elif not found:
        count = len(files.keys() & snapshot.sessions.keys())
        yield ok("transcripts", Phrase("Transcripts read and understood: {count}.", count=count))


def _check_session(session: Session, file: Transcript | None, took_turn: bool) -> Iterator[Finding]:
    reading = session.reading
    if session.unreadable:
        yield problem("transcripts", session.unreadable, Phrase("Let your user read that file."))
    elif not file:
        if took_turn and session.is_open:
            text = Phrase(
                "{session} has taken a turn, but its transcript is not where collabd looks.",
                session=session.label,
            )
            yield problem("host-format", text, SEND_REPORT)
    elif reading.strange > reading.understood or (
        not reading.understood and (took_turn or file.size > _OPENING_BYTES)
    ):
        yield _unknown(file.path)
    elif reading.strange:
        text = Phrase(
            "Lines of {file} that are not understood: {count}.", file=file.path, count=reading.strange
        )
        yield (warning if session.is_open else note)("host-format", text, SEND_REPORT)


def _unknown(path: str) -> Finding:
    return problem(
        "host-format", Phrase("{file} is in a form that collabd does not know.", file=path), SEND_REPORT
    )
