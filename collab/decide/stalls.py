"""Things that stop a team without any error."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.snapshot import Activity, Presence, Session, Snapshot
from collab.decide.teams import Teams
from collab.host.reading import Tail
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import State

_ASKING_SECONDS = 120
# Three times the longest that the host lets one command run in the foreground.
_SILENT_TURN_SECONDS = 1800
# One look can catch a file half-written, or a database locked.
_FILE_PATIENCE_SECONDS = 30


def expose(snapshot: Snapshot, teams: Teams) -> Iterator[Alert]:
    for why in filter(None, (snapshot.roles_unknown, snapshot.config_unknown)):
        yield Alert(
            kind="unreadable",
            cause=str(why),
            text=Phrase("Mail is held: {reason}.", reason=why),
            patience=_FILE_PATIENCE_SECONDS,
        )
    for path in snapshot.strange_files:
        text = Phrase(
            "{file} is in a form that collabd does not know. Run `collabd doctor --report`.", file=path
        )
        yield Alert(kind="host-format", cause=path, text=text, patience=_FILE_PATIENCE_SECONDS)
    watched = {
        role.session.id: team.key
        for team in teams
        for role in team.roles.values()
        if teams.held_by(role.session.id)
    }
    for message in snapshot.mail:
        if message.state in (State.QUEUED, State.POSTED, State.SEEN) and not message.quiet:
            role = teams.holder(message.to)
            watched.setdefault(
                message.session or message.to.session or (role.session.id if role else ""), message.to.team
            )
    for session_id, team_key in watched.items():
        if stall := _stall_of(snapshot, snapshot.session(session_id)):
            yield Alert(kind=stall[0], cause=session_id, team=team_key, session=session_id, text=stall[1])


def _stall_of(snapshot: Snapshot, session: Session) -> tuple[str, Phrase] | None:
    """The kind of stall that an open session is in, and what to tell the person."""
    label = session.label
    if not session.is_open:
        return None
    if session.unreadable:
        return "unreadable", Phrase("Mail is held: {reason}.", reason=session.unreadable)
    if session.wedged:
        return "wedged", Phrase(
            "The window of {session} is wedged. Switch to another conversation and back.", session=label
        )
    if session.activity is Activity.ASKING and snapshot.now - session.asking_at >= _ASKING_SECONDS:
        return "permission", Phrase(
            "{session} is waiting for your permission, unless you have given it: {command}",
            session=label,
            command=session.asking or "?",
        )
    if session.activity is Activity.WORKING and snapshot.now - session.written_at >= _SILENT_TURN_SECONDS:
        return "stalled", Phrase(
            "{session} is in a turn that has written nothing for half an hour. Look at its window.",
            session=label,
        )
    if session.reading.tail is Tail.FAILED:
        return "turn-failed", Phrase(
            "The last turn of {session} failed: {error}. When that is mended, type anything there.",
            session=label,
            error=session.reading.error,
        )
    return None


def state_of(snapshot: Snapshot, session: Session) -> Phrase:
    if session.presence is Presence.UNKNOWN:
        return Phrase("unknown")
    if not session.is_open:
        return Phrase("closed")
    if session.activity is Activity.ASKING:
        return Phrase("waiting for you")
    if _stall_of(snapshot, session):
        return Phrase("stalled")
    return Phrase("working") if session.activity is Activity.WORKING else Phrase("idle")
