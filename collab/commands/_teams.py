"""How teams and sessions are shown."""

from __future__ import annotations

from collab.commands._tables import clip, table
from collab.decide.delivery import route_to
from collab.decide.plan import Plan
from collab.decide.snapshot import Presence, Session
from collab.decide.stalls import state_of
from collab.decide.teams import Source, Team
from collab.i18n import _
from collab.model.mail import Route
from collab.model.titles import mark_of


def team_data(team: Team) -> dict[str, object]:
    main = {"session": team.main and team.main.session.id, "source": team.main and team.main.source}
    return {"name": team.name, "workspace": team.workspace or None, "main": main}


def describe_main(team: Team) -> str:
    if not team.main:
        return _("nobody is main")
    why = {
        Source.TITLE: _("its title is the newest claim"),
        Source.REGISTRY: _("no title claims main, and the registry names it"),
        Source.WORKSPACE: _("it is the only open session, in a team that has never had a main"),
    }[team.main.source]
    return _("main is {session}, because {why}", session=team.main.session.label, why=why)


def wake_of(plan: Plan, session: Session) -> tuple[Route | None, str]:
    """The route by which a session can be given mail, and that in words."""
    route = route_to(plan.snapshot, session) if session.is_open else None
    if route is None:
        return None, _("cannot be woken") if session.presence is Presence.CLOSED else _("unknown")
    return route, {
        Route.GATEWAY: _("gateway"),
        Route.ACP: "ACP",
        Route.WAITER: _("waiter"),
        Route.TURN_END: _("only at a turn's end"),
    }[route]


def session_data(plan: Plan, session: Session) -> dict[str, object]:
    team, held = plan.teams.of_session(session.id), plan.teams.held_by(session.id)
    return {
        "id": session.id,
        "title": session.title or session.ai_title,
        "cwd": session.cwd,
        "team": team and team.name,
        "role": held and held[1].name,
        "claim": session.claim and session.claim.role,
        "presence": session.presence,
        "state": state_of(plan.snapshot, session),
        "route": wake_of(plan, session)[0],
        "pid": session.engine and session.engine.pid,
        "asking": session.asking or None,
    }


def session_lines(plan: Plan, sessions: list[Session]) -> list[str]:
    if not sessions:
        return [_("No session is open or has a role.")]
    rows = [(_("SESSION"), _("TEAM"), _("ROLE"), _("STATE"), _("WAKE"), _("TITLE"))]
    for session in sessions:
        team, held = plan.teams.of_session(session.id), plan.teams.held_by(session.id)
        title = clip(session.title or session.ai_title, 40)
        if not session.title and mark_of(session.ai_title):
            title += " " + _("(made by the AI, so no claim)")
        state, wake = state_of(plan.snapshot, session).local(), wake_of(plan, session)[1]
        rows.append(
            (
                session.id,
                clip(team.name, 20) if team else "-",
                clip(held[1].name, 24) if held else "-",
                state,
                wake,
                title,
            )
        )
    unknown = [
        _("Whether some sessions are open is unknown: a gateway wants a password that this shell has not.")
    ]
    return table(rows) + (unknown if plan.snapshot.uncertain else [])
