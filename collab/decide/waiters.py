"""Reminding a member that nothing else can wake to keep a waiter running."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action
from collab.decide.delivery import route_to
from collab.decide.own_mail import notice
from collab.decide.snapshot import Snapshot
from collab.decide.teams import Role, Team, Teams
from collab.i18n import _
from collab.model.mail import MAIN, Address, Kind, Route
from collab.model.titles import same_role


def remind(snapshot: Snapshot, teams: Teams) -> Iterator[Action]:
    for team, role in teams.members():
        session = role.session
        if (
            session.engine
            and route_to(snapshot, session) is Route.TURN_END
            and _has_open_work(snapshot, team, role)
        ):
            body = _(
                "Nothing can wake this session while it is idle. Run `collabd wait` in the background,"
                " then end your turn."
            )
            # Once for each waiter that has ended.
            key = f"while waiterless {session.id} {session.engine.pid} {session.waiter_started_at}"
            yield notice(Address(team.key, None, session.id), body, key, snapshot.now, kind=Kind.REMINDER)


def _has_open_work(snapshot: Snapshot, team: Team, role: Role) -> bool:
    leads = role.key == MAIN
    tasks = any(t.team == team.key and (leads or same_role(t.owner or "", role.key)) for t in snapshot.tasks)
    asked = any(
        m.kind is Kind.QUESTION and m.sender.address() == (team.key, role.key, None) for m in snapshot.mail
    )
    scheduled = snapshot.schedule.jobs_of(team.key) or snapshot.schedule.approvals_of(team.key)
    return tasks or asked or (leads and bool(scheduled))
