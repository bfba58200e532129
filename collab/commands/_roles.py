"""Registering a session in a role, for `role set` and `join`."""

from __future__ import annotations

from argparse import Namespace

from msgspec.structs import replace

from collab import registry, wake
from collab.caller import Caller
from collab.decide.snapshot import Presence, Session
from collab.decide.teams import Source, Team
from collab.errors import CollabError
from collab.i18n import _
from collab.model.mail import FORMER_MAIN, MAIN
from collab.model.titles import EVERYONE, role_name, same_role
from collab.store import claims, dispatches, signals

_MAX_NAME_CHARS = 60


def checked_name(typed: str) -> str:
    name = role_name(typed)
    if (
        not 0 < len(name) <= _MAX_NAME_CHARS
        or not name.isprintable()
        or name in EVERYONE
        or name.startswith(FORMER_MAIN)
    ):
        raise CollabError(_("{name} cannot be the name of a role.", name=repr(typed)))
    return name


def assign(args: Namespace, caller: Caller, session: Session) -> tuple[dict[str, object], str]:
    """Returns what to report."""
    name, plan = checked_name(args.role), caller.plan
    if plan.snapshot.roles_unknown:
        raise CollabError(plan.snapshot.roles_unknown.local())
    team = (not args.team and plan.teams.of_session(session.id)) or caller.team
    rivals = _rivals(team, name, session)
    with registry.editing(caller.places, caller.db, team.name, team.workspace) as roles:
        for rival in rivals:
            assert rival.claim
            claims.save(caller.db, rival.claimant, replace(rival.claim, set_aside=True))
        for other in [key for key, holder in roles.items() if holder == session.id and key != MAIN]:
            del roles[other]
        roles[name] = session.id
        signals.disinherit(caller.db, session.id)
        for dispatch in plan.snapshot.dispatches:
            if session.id == caller.session and dispatch.team == team.key and same_role(dispatch.role, name):
                dispatches.fulfil(caller.db, dispatch, session.id)
    wake.summon(caller.places)
    line = _("{session} is now {role} of {team}.", session=session.label, role=name, team=team.name)
    return {"team": team.name, "role": name, "session": session.id}, line


def _rivals(team: Team, name: str, session: Session) -> list[Session]:
    """The closed sessions whose titles claim the role. A title beats the registry, so they are set aside."""
    if session.gone:
        raise CollabError(_("{session} was deleted or archived.", session=session.label))
    if name == MAIN and session.claim and (session.claim.role != MAIN or session not in team.sessions):
        raise CollabError(
            _("The title of {session} gives it another role. Rename it first.", session=session.label)
        )
    if (
        name != MAIN
        and team.main
        and team.main.session is session
        and team.main.source is not Source.WORKSPACE
    ):
        raise CollabError(_("{session} is main. Make another session main first.", session=session.label))
    rivals = [s for s in team.sessions if s.claim and same_role(name, s.claim.role) and s is not session]
    for rival in rivals:
        assert rival.claim
        if rival.presence is not Presence.CLOSED and not (
            session.claim and session.claim.role == rival.claim.role and session.claim.at > rival.claim.at
        ):
            raise CollabError(
                _(
                    "{session} is open and its title claims {role}; a title beats the registry."
                    " Rename or close it first.",
                    session=rival.label,
                    role=name,
                )
            )
    return [rival for rival in rivals if rival.presence is Presence.CLOSED]
