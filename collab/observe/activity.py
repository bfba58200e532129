"""What an open session is doing, and how fast its files grow."""

from __future__ import annotations

from collab import beacons
from collab.decide.snapshot import Activity, Session, WatchedFile
from collab.host import logs
from collab.host.reading import Reading, Tail
from collab.host.transcripts import Transcript
from collab.places import Places
from collab.store import Store, sizes, waiters
from collab.store.signals import Signals
from collab.store.sizes import Growth

# A turn's last record is written just after its Stop hook fires.
_STOP_LEAD_SECONDS = 1.0
# A SessionStart this close to a prompt belongs to that prompt.
_START_LEAD_SECONDS = 3.0
_PARKED_SECONDS = 15
_RATE_SECONDS = 2.0


def note_activity(session: Session, said: Signals | None, places: Places, db: Store) -> None:
    if not session.engine:
        return
    reading = session.reading
    session.has_waiter = beacons.of_waiter(places, session.id).is_lit()
    session.waiter_started_at, session.waiter_called_at = waiters.times(db, session.id)
    if said and said.pid == session.engine.pid:
        session.stopped_at = said.stopped_at
        session.prompted_at = said.prompted_at if said.prompted_at > said.stopped_at else 0
        session.background = said.background if said.stopped_at > session.engine.started_at else 0
    # The tail alone is not enough: after a crash or a rejected prompt it looks busy for good.
    if reading.tail is not Tail.RUNNING or reading.tail_at < session.engine.started_at:
        return
    if said and said.asking_at > max(reading.tail_at, said.stopped_at, said.started_at):
        session.activity, session.asking, session.asking_at = Activity.ASKING, said.asking, said.asking_at
    elif not (said and (_stopped(reading, said) or _restarted(reading, said))):
        session.activity = Activity.WORKING


def _stopped(reading: Reading, said: Signals) -> bool:
    # A turn that a Stop hook or a background task starts keeps the id of the one before, so times count too.
    this_turn = not reading.request or reading.request in said.stops.split()
    return this_turn and said.stopped_at > max(
        said.prompted_at, reading.prompted_at, reading.tail_at - _STOP_LEAD_SECONDS
    )


def _restarted(reading: Reading, said: Signals) -> bool:
    # Once the model has answered, a SessionStart is a late one, or compaction in mid-turn.
    unanswered = reading.tail_at == reading.prompted_at
    return unanswered and said.started_at > max(reading.tail_at, said.prompted_at) + _START_LEAD_SECONDS


def note_files(
    places: Places, db: Store, sessions: list[Session], transcripts: dict[str, Transcript], now: float
) -> dict[str, Growth] | None:
    """Stat each session's files. Returns the sizes to keep, if they are news."""
    days = logs.days(places.home) if sessions else []
    parked = logs.parked_prompts(days)
    earlier, current = sizes.load(db), {}
    for session in sessions:
        session.wedged = session.written_at + 1 < parked.get(session.id, 0) < now - _PARKED_SECONDS
        found = (
            [(file.path, file.size, file.written_at, False)] if (file := transcripts.get(session.id)) else []
        )
        if log := logs.conversation_log(days, session.id):
            found.append((log[0], log[1].st_size, log[1].st_mtime, True))
        for path, size, written_at, is_log in found:
            current[path] = _growth(earlier.get(path), size, now, session.created_at)
            session.files.append(WatchedFile(path, is_log, size, written_at, current[path].rate))
    return current if current != earlier else None


def _growth(earlier: Growth | None, size: int, now: float, created_at: float) -> Growth:
    if earlier is None or size < earlier.size:
        age = now - created_at
        return Growth(size, now, size / age if created_at and age > 60 else 0)
    if size == earlier.size or now - earlier.at < _RATE_SECONDS:
        return earlier
    return Growth(size, now, (size - earlier.size) / (now - earlier.at))
