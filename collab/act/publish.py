"""Bringing the inbox and the roster in line with a plan."""

from __future__ import annotations

from collab.decide.plan import Plan
from collab.decide.teams import Source
from collab.store import Store, alerts, roster
from collab.store.roster import Seat


def publish(db: Store, plan: Plan, now: float) -> bool:
    """True if an alert was raised."""
    snapshot = plan.snapshot
    raised = {alert.id: alert for alert in plan.alerts}
    filed = {item.alert.id: item.alert for item in snapshot.inbox}
    # Not knowing who is open is no evidence that a cause has gone.
    unsure = snapshot.uncertain or snapshot.paused
    gone = [alert for key, alert in filed.items() if alert.standing and key not in raised and not unsure]
    new = [alert for key, alert in raised.items() if key not in filed]
    if gone or new:
        with db:
            for alert in gone:
                alerts.clear(db, alert.kind, alert.cause, now)
            for alert in new:
                alerts.add(db, alert, now)
    if not snapshot.roles_unknown:
        roster.save(db, _seats(plan))
    return bool(new)


def _seats(plan: Plan) -> list[Seat]:
    return [
        Seat(team.key, team.name, role.key, role.name, role.session.id, engine and engine.pid)
        for team in plan.teams
        for role in team.roles.values()
        if role.source is not Source.WORKSPACE
        for engine in [role.session.engine]
    ]
