"""What a typed team or recipient means. An unknown or ambiguous name is an error, never a guess."""

from __future__ import annotations

from typing import TYPE_CHECKING

from collab.decide.snapshot import Session, Snapshot
from collab.decide.teams import DEFAULT_TEAM, Role, Team, Teams
from collab.errors import CollabError
from collab.folders import contains
from collab.i18n import _
from collab.model.mail import FORMER_MAIN, MAIN, SCRIPT, Address, Message, Origin, Sender, member_sender
from collab.model.titles import EVERYONE, fold, role_name, same_role, short_name

if TYPE_CHECKING:
    from collab.decide.plan import Plan

_SHORTEST_ID = 6


def find_team(
    plan: Plan, named: str | None, session: str | None, folder: str, cwd: str, is_workspace: bool
) -> Team:
    """The team named, else the calling session's, else the one whose workspace holds the folder.

    `is_workspace` says that the host has had a session in that very folder.
    """
    teams = plan.teams
    if named:
        return _one_team(
            plan,
            [team for team in teams if fold(team.name) == fold(named)],
            _("There is no team {name}.", name=named),
        )
    if team := teams.of_session(session):
        return team
    team = teams.around(folder)
    topical = [other for other in teams if other.topic and contains(other.folder, folder)]
    if topical and not (team and not team.provisional):
        return _one_team(plan, topical, _("Several teams share this folder."))
    if team := team or (None if is_workspace else teams.by_key(DEFAULT_TEAM)):
        return team
    if is_workspace or not any(not other.provisional for other in teams):
        return teams.found(cwd, folder, provisional=True)
    return _one_team(plan, [], _("{folder} is in no team's workspace.", folder=cwd))


def _one_team(plan: Plan, found: list[Team], problem: str) -> Team:
    if len(found) == 1:
        return found[0]
    names = ", ".join(team.name for team in plan.teams) or _("none")
    raise CollabError(_("{problem} Name one with --team: {teams}.", problem=problem, teams=names))


def sender_of(snapshot: Snapshot, teams: Teams, session_id: str | None) -> Sender:
    if not session_id:
        return SCRIPT
    team, held = teams.of_session(session_id), teams.held_by(session_id)
    if held:
        return member_sender(session_id, held[0].key, held[1].key, held[1].name)
    claim = snapshot.session(session_id).claim
    name = f"{FORMER_MAIN}-{session_id[-6:]}" if claim and claim.role == MAIN else session_id[-8:]
    return Sender(Origin.AGENT, name, session_id, team and team.key, None)


def sender_now(snapshot: Snapshot, teams: Teams, message: Message) -> Sender:
    """No hook fires on a rename, so an old main can send before any tick has seen its successor."""
    sender = message.sender
    main = teams.holder(Address(sender.team or "", MAIN, None)) if sender.role == MAIN else None
    if main and main.session.claim and main.session.claim.at < message.created_at:
        return (
            sender_of(snapshot, teams, sender.session)
            if not snapshot.session(sender.session or "").heir
            else sender
        )
    return sender


def find_session(plan: Plan, typed: str) -> Session | None:
    """A session by its whole id, or by a start or end of it that fits no other."""
    wanted = fold(typed).lstrip(".")
    known = [s for s in plan.snapshot.sessions.values() if s.is_open or s.written_at or s.created_at]
    found = [s for s in known if s.id.lower() == wanted]
    if not found and len(wanted) >= _SHORTEST_ID:
        found = [s for s in known if s.id.startswith(wanted) or s.id.endswith(wanted)]
    if len(found) > 1:
        raise _ambiguous(typed, [session.id for session in found])
    return found[0] if found else None


def session_address(plan: Plan, session: Session) -> Address:
    if session.gone:
        raise CollabError(_("{session} was deleted or archived.", session=session.label))
    team = plan.teams.of_session(session.id)
    return Address(team.key if team else session.folder, None, session.id)


def find_role(plan: Plan, team: Team, typed: str) -> str:
    """The key of the role with that name, or of the one whose holder's title contains it."""
    wanted = role_name(fold(typed).removeprefix("@"))
    if role_name(wanted.strip("[]【】")) == MAIN:
        return MAIN
    if plan.snapshot.roles_unknown:
        raise CollabError(plan.snapshot.roles_unknown.local())
    roles = list(team.roles.values())
    found = [role for role in roles if wanted in (role.key, role.name)]
    found = found or [role for role in roles if wanted and _mentions(role, wanted)]
    if len(found) > 1:
        raise _ambiguous(typed, [role.name for role in found])
    if found:
        return found[0].key
    coming = [dispatch.role for dispatch in plan.snapshot.dispatches if dispatch.team == team.key]
    if expected := next((key for key in coming if same_role(key, wanted)), None):
        return expected
    names = dict.fromkeys([MAIN, *(role.name for role in roles), *map(short_name, coming)])
    raise CollabError(
        _(
            "{team} has no role or session {name}. Its roles: {roles}.",
            team=team.name,
            name=repr(typed),
            roles=", ".join(names),
        )
    )


def find_recipients(plan: Plan, team: Team, typed: str, sender: Sender) -> list[Address]:
    if fold(typed) not in EVERYONE:
        return [Address(team.key, find_role(plan, team, typed), None)]
    workers = [role for role in team.roles.values() if role.is_worker and role.session.id != sender.session]
    if not workers:
        raise CollabError(_("{team} has no workers.", team=team.name))
    return [Address(team.key, role.key, None) for role in workers]


def _mentions(role: Role, wanted: str) -> bool:
    return role.is_worker and (wanted in fold(role.session.title) or wanted in role.key)


def _ambiguous(typed: str, choices: list[str]) -> CollabError:
    return CollabError(_("{name} could be any of: {choices}.", name=repr(typed), choices=", ".join(choices)))
