"""Following main: bringing the registry in line with the title, out loud."""

from __future__ import annotations

from collab import registry
from collab.decide.actions import FollowMain
from collab.decide.plan import Plan
from collab.decide.succession import announcement
from collab.errors import Unreadable
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import FORMER_MAIN, MAIN
from collab.model.roles import Succession
from collab.places import Places
from collab.store import Store, alerts, messages, successions

_UNWRITABLE = "roles-unwritable"


def follow_mains(places: Places, db: Store, plan: Plan, now: float) -> bool:
    """True if the registry changed, so that the plan is out of date."""
    follows = [action for action in plan.actions if isinstance(action, FollowMain)]
    return sum(_follow_main(places, db, follow, now) for follow in follows) > 0


def _follow_main(places: Places, db: Store, follow: FollowMain, now: float) -> bool:
    """Register the new main, make the old one a worker, and raise one alert: all of it, or none."""
    team, new, old = follow.team, follow.main, follow.previous
    try:
        with registry.editing(places, db, team.name, team.workspace) as roles:
            last = successions.latest(db).get(team.key)
            if roles.get(MAIN) != team.registered.get(MAIN) or (
                roles.get(MAIN) == new.id and last and last.session == new.id
            ):
                # `role set`, or another tick, came first.
                return True
            still_open = {role.session.id for role in team.roles.values() if role.session.is_open}
            for name, session in list(roles.items()):
                if name.startswith(FORMER_MAIN) and (session == new.id or session not in still_open):
                    del roles[name]
            if old and not old.heir and not old.gone:
                roles[f"{FORMER_MAIN}-{old.id[-6:]}"] = old.id
            roles[MAIN] = new.id
            successions.add(
                db, Succession(team.key, new.id, new.title, follow.source, old.id if old else None, now)
            )
            alerts.clear(db, _UNWRITABLE, team.key, now)
            if alert := announcement(follow):
                alerts.clear(db, alert.kind, alert.cause, now)
                alerts.add(db, alert, now)
            for draft in follow.briefs:
                messages.add_once(db, draft, now)
    except (OSError, Unreadable) as error:
        # On Windows, any reader of the file stops it from being replaced. The title still decides.
        text = Phrase(
            "{file} could not be updated, and will be tried again: {error}",
            file=places.roles,
            error=str(error),
        )
        alerts.add(db, Alert(kind=_UNWRITABLE, cause=team.key, team=team.key, text=text, standing=False), now)
        return False
    return True
