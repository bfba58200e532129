"""Sessions that come and go: briefing a newcomer, and getting a role filled in time."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, Linger
from collab.decide.chores import Welcome
from collab.decide.own_mail import notice, withdraw
from collab.decide.snapshot import Presence, Session, Snapshot
from collab.decide.teams import Team, Teams
from collab.i18n import Phrase, _
from collab.model.alerts import Alert, Level
from collab.model.mail import MAIN, Address, Draft, Kind, Message, State
from collab.model.roles import Dispatch
from collab.model.titles import short_name
from collab.spans import DAY


def brief_for(snapshot: Snapshot, team: Team, session: Session, quiet: bool) -> Draft:
    """Its text is made when it is delivered, so that it is never out of date."""
    to, key = Address(team.key, None, session.id), f"brief {session.id} {snapshot.now}"
    return notice(
        to,
        _("A brief on your role in {team}.", team=team.name),
        key,
        snapshot.now,
        quiet=quiet,
        kind=Kind.BRIEF,
    ).draft


def tend(snapshot: Snapshot, teams: Teams, mail: list[Message]) -> Iterator[Action]:
    briefs = [message for message in mail if message.kind is Kind.BRIEF and message.state is State.QUEUED]
    kept = {message.to.session: message for message in sorted(briefs, key=lambda message: not message.quiet)}
    yield from (withdraw(message) for message in briefs if message not in kept.values())
    if snapshot.roles_unknown:
        return
    for dispatch in snapshot.dispatches:
        if (team := teams.by_key(dispatch.team)) and not dispatch.session:
            yield from _dispatch(snapshot, team, dispatch)
    yield from _cleared(snapshot, teams)
    for team in teams:
        if team.main and teams.held_by(team.main.session.id):
            yield from _context(snapshot, team, team.main.session)
            yield from _revive(snapshot, team, team.main.session)


def _cleared(snapshot: Snapshot, teams: Teams) -> Iterator[Alert]:
    """Main has its own alert. This one stands for the new session's first day."""
    for old in snapshot.sessions.values():
        if (held := teams.held_by(old.heir)) and held[1].is_worker and held[1].session.is_open:
            team, role = held
            if snapshot.now - (role.session.created_at or snapshot.now) < DAY:
                text = Phrase(
                    "{role} was cleared, and its role has followed to {session}.",
                    role=role.name,
                    session=role.session.label,
                )
                yield Alert(
                    kind="role-moved",
                    cause=role.session.id,
                    team=team.key,
                    session=role.session.id,
                    text=text,
                    level=Level.DIGEST,
                )


def _dispatch(snapshot: Snapshot, team: Team, dispatch: Dispatch) -> Iterator[Action]:
    holder, role = team.role(dispatch.role), short_name(dispatch.role)
    if holder and holder.session.id != dispatch.previous:
        yield Welcome(
            dispatch, holder.session, brief_for(snapshot, team, holder.session, quiet=dispatch.role == MAIN)
        )
    elif dispatch.is_pending(snapshot.now):
        yield Linger(Phrase("a dispatched session has not started yet"), at=dispatch.overdue_at)
    else:
        text = Phrase(
            "The session dispatched for {role} never started. Check its automation,"
            " then run `collabd dispatch {role}` again or with --cancel.",
            role=role,
        )
        yield notice(
            Address(team.key, MAIN, None),
            text.local(),
            f"while unstarted {dispatch.role} {dispatch.starts_at}",
            snapshot.now,
        )
        yield Alert(
            kind="not-started", cause=f"{team.key} {role}", team=team.key, text=text, level=Level.DIGEST
        )


def _context(snapshot: Snapshot, team: Team, main: Session) -> Iterator[Action]:
    used = main.reading.context_tokens
    if main.is_open and used >= snapshot.config.team.hand_over_at_tokens:
        body = _(
            "Your context holds {count} tokens. Hand over soon: leave notes with `collabd handover`,"
            " then `collabd dispatch main`.",
            count=used,
        )
        yield notice(Address(team.key, None, main.id), body, f"while context {main.id}", snapshot.now)


def _revive(snapshot: Snapshot, team: Team, main: Session) -> Iterator[Action]:
    """Only a session can start another, so the predecessor is woken once. It is given none of the mail."""
    last = snapshot.successions.get(team.key)
    held = any(
        m.to == (team.key, MAIN, None) and m.state is State.QUEUED and not m.quiet for m in snapshot.mail
    )
    coming = snapshot.expects(team.key, MAIN)
    if not last or last.session != main.id or not held or coming or main.presence is not Presence.CLOSED:
        return
    if (old := snapshot.session(last.previous or "")).is_open and not old.gone:
        body = _(
            "Your successor has closed, and mail for main is held."
            " Start another with `collabd dispatch main`."
        )
        yield notice(Address(team.key, None, old.id), body, f"while revive {main.id}", snapshot.now)
