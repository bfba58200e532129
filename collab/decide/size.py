"""The size watchdog. A window has been seen to freeze when its conversation log reached 10 MiB."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, Linger
from collab.decide.snapshot import Activity, Session, Snapshot, WatchedFile
from collab.decide.teams import Team, Teams
from collab.host.logs import CAP_BYTES
from collab.i18n import Phrase
from collab.model.alerts import Alert

_MIB = 1024 * 1024
_WARN_BYTES = 8 * _MIB
# Below that, a file is still warned of if it would reach the cap within these seconds.
_FLOOD_BYTES, _FLOOD_SECONDS = 2 * _MIB, 120
_AT_CAP_BYTES = 64 * 1024
_STILL_SECONDS = 30
# From a prompt's hook to its record in the transcript.
_STARTING_SECONDS = 10


def watch(snapshot: Snapshot, teams: Teams) -> Iterator[Action]:
    for team, role in teams.members():
        session = role.session
        starting = snapshot.now - session.prompted_at < _STARTING_SECONDS
        if session.activity is not Activity.IDLE or starting or session.background > session.has_waiter:
            yield Linger(Phrase("a member is at work, and could fill its log"))
        for file in session.files:
            yield from _check(snapshot, team, session, file)


def _check(snapshot: Snapshot, team: Team, session: Session, file: WatchedFile) -> Iterator[Alert]:
    room = CAP_BYTES - file.size
    flooding = file.size >= _FLOOD_BYTES and (
        room < file.bytes_per_second * _FLOOD_SECONDS or snapshot.has_alert("size", file.path)
    )
    cause = file.path
    if file.is_log and abs(room) < _AT_CAP_BYTES and session.written_at > file.written_at + _STILL_SECONDS:
        cause = f"{file.path} stuck"
        text = Phrase(
            "The log of {session} has stopped at 10 MiB while the session goes on,"
            " so its window may be frozen."
            " Stop its background commands and hand its role to a new session.",
            session=session.label,
        )
    elif file.size >= _WARN_BYTES or flooding:
        size, rate = f"{file.size / _MIB:.1f}", f"{file.bytes_per_second * 60 / 1024:.0f}"
        if file.is_log:
            text = Phrase(
                "The log of {session} is at {size} of 10 MiB and grows by {rate} KiB a minute."
                " Stop any background command there that keeps printing.",
                session=session.label,
                size=size,
                rate=rate,
            )
        else:
            text = Phrase(
                "The transcript of {session} is at {size} of 10 MiB and grows by {rate} KiB a minute."
                " Hand its role to a new session.",
                session=session.label,
                size=size,
                rate=rate,
            )
    else:
        return
    yield Alert(kind="size", cause=cause, team=team.key, session=session.id, text=text)
