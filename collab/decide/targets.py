"""Which session a message is for at this moment, or what stands in the way."""

from __future__ import annotations

from msgspec import Struct

from collab.decide.snapshot import Presence, Session, Snapshot
from collab.decide.teams import Team, Teams, candidates
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import MAIN, Address

# A worker that is started for each task is closed between them, and main can start it again.
_WORKER_PATIENCE_SECONDS = 600


class Obstacle(Struct):
    """Why mail waits. With an alert, it will wait until a person does something."""

    reason: Phrase
    alert: Alert | None = None
    # How long it normally lasts at most. Only mail that has waited longer raises the alert.
    normal_seconds: float = 0


def blocked(
    kind: str, reason: Phrase, team: str, session: str | None = None, cause: str = "", patience: float = 0
) -> Obstacle:
    text = Phrase("Mail is held: {reason}.", reason=reason)
    cause = cause or f"{team} {session}"
    return Obstacle(
        reason, Alert(kind=kind, cause=cause, text=text, team=team, session=session, patience=patience)
    )


def for_want_of_a_password(reason: Phrase) -> Obstacle:
    text = Phrase(
        "Mail is held: no tick can authenticate to a gateway, so hooks may not be running."
        " Run `collabd doctor`."
    )
    return Obstacle(reason, Alert(kind="no-password", cause="", text=text, patience=60), normal_seconds=60)


def locate(snapshot: Snapshot, teams: Teams, to: Address) -> Session | Obstacle:
    if snapshot.paused:
        return Obstacle(Phrase("collabd is paused"))
    if unknown := snapshot.config_unknown or (to.role and snapshot.roles_unknown):
        return Obstacle(unknown)
    if to.session:
        return _if_open(snapshot, snapshot.session(to.session), to)
    team = teams.by_key(to.team)
    role = team.role(to.role or "") if team else None
    if role:
        return _if_open(snapshot, role.session, to)
    if team and to.role == MAIN:
        return _no_main(snapshot, team)
    reason = Phrase(
        "no session holds the role {role}; title one, or run `collabd dispatch {role}`", role=to.role or ""
    )
    return blocked(
        "not-live", reason, to.team, cause=f"{to.team} {to.role}", patience=_WORKER_PATIENCE_SECONDS
    )


def _if_open(snapshot: Snapshot, session: Session, to: Address) -> Session | Obstacle:
    if session.is_open and not session.gone:
        return session
    if session.presence is Presence.UNKNOWN:
        return for_want_of_a_password(
            Phrase(
                "it is unknown whether {session} is open, until a gateway has been asked",
                session=session.label,
            )
        )
    if session.gone:
        reason = Phrase(
            "{session} was deleted or archived; restore it, or cancel its mail", session=session.label
        )
    elif any(other.is_open for other in snapshot.sessions.values()):
        reason = Phrase("{session} is not open; open it", session=session.label)
    else:
        reason = Phrase("no session is live; open {session}", session=session.label)
    if to.role == MAIN:
        return blocked("main-not-live", reason, to.team, session.id)
    return blocked("not-live", reason, to.team, session.id, patience=_WORKER_PATIENCE_SECONDS)


def _no_main(snapshot: Snapshot, team: Team) -> Obstacle:
    if snapshot.uncertain:
        return for_want_of_a_password(
            Phrase("it is unknown which sessions are open, until a gateway has been asked")
        )
    if live := candidates(team, snapshot):
        reason = Phrase(
            "nobody is main of {team}; start the title of one of these with [主控]: {sessions}",
            team=team.name,
            sessions=", ".join(session.label for session in live),
        )
    else:
        reason = Phrase(
            "nobody is main of {team}; open a session there and start its title with [主控]", team=team.name
        )
    return blocked(
        "main-not-live", reason, team.key, cause=" ".join([team.key, *(session.id for session in live)])
    )
