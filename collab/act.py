"""Carrying out a plan, and recording it."""

from __future__ import annotations

from collections.abc import Callable

from collab import registry, wake
from collab.actions import (
    Action,
    AskGateway,
    AwaitTurnEnd,
    CallWaiter,
    Chore,
    Enqueue,
    FollowMain,
    Hold,
    Move,
    Post,
    Ring,
)
from collab.alerts import Alert
from collab.decide.plan import Plan
from collab.decide.succession import announcement
from collab.decide.teams import Source
from collab.errands import Errands
from collab.errors import Unreadable
from collab.i18n import Phrase
from collab.mail import FORMER_MAIN, MAIN, TRANSITIONS, Route, State
from collab.places import Places
from collab.routes import parcels, turn_end
from collab.routes.push import Gateways
from collab.store import Store, alerts, claims, messages, roster, wakeups
from collab.store.claims import Succession
from collab.store.roster import Seat

_UNWRITABLE = "roles-unwritable"


class Actor:
    """`own_engine` is the engine whose hook started this process, if one did."""

    def __init__(self, places: Places, db: Store, clock: Callable[[], float], own_engine: int | None) -> None:
        self.places = places
        self.db = db
        self.clock = clock
        self.errands = Errands()
        self.gateways = Gateways(places.home, db, self.errands, clock, own_engine)
        self._rung: set[str] = set()

    def follow_mains(self, plan: Plan) -> bool:
        """True if the registry changed, so that the plan is out of date."""
        follows = [action for action in plan.actions if isinstance(action, FollowMain)]
        return sum(_follow_main(self.places, self.db, follow, self.clock()) for follow in follows) > 0

    def carry_out(self, plan: Plan, actions: list[Action], last_pass: bool) -> bool:
        """True if any message was added or moved, so that another pass may have more to do."""
        changed = self._update_mail([action for action in actions if _changes_mail(self.db, action)])
        changed |= sum(action.perform(self) for action in actions if isinstance(action, Chore)) > 0
        # After a change the next pass posts instead, so that what was just queued joins the batch.
        posts = [a for a in actions if isinstance(a, Post) and a.route is not Route.TURN_END]
        for post in posts if last_pass or not changed else ():
            if parcel := parcels.reserve(self.places, self.db, plan, post, self.clock()):
                self.gateways.push(parcel)
        # Before any waiter is called, since its turn's Stop hook will look.
        turn_end.expect(self.places, (a.session.id for a in plan.actions if isinstance(a, AwaitTurnEnd)))
        for action in actions:
            if isinstance(action, CallWaiter):
                wakeups.call_waiter(self.db, action.session.id, self.clock())
            elif isinstance(action, AskGateway):
                self.gateways.ask(action.engine)
        occasions = {action.occasion for action in actions if isinstance(action, Ring)}
        if occasions - self._rung:
            wake.ring(self.places)
        self._rung = occasions
        return changed

    def publish(self, plan: Plan) -> bool:
        """Bring the inbox and the roster in line with the plan. True if an alert was raised."""
        raised = {alert.id: alert for alert in plan.alerts}
        filed = {item.alert.id: item.alert for item in plan.snapshot.inbox}
        # Not knowing who is open is no evidence that a cause has gone.
        unsure = plan.snapshot.uncertain or plan.snapshot.paused
        gone = [alert for key, alert in filed.items() if alert.standing and key not in raised and not unsure]
        if gone or raised.keys() - filed.keys():
            with self.db:
                for alert in gone:
                    alerts.clear(self.db, alert.kind, alert.cause, self.clock())
                for alert in plan.alerts:
                    alerts.add(self.db, alert, self.clock())
        if not plan.snapshot.roles_unknown:
            roster.save(self.db, seats(plan))
        return bool(raised.keys() - filed.keys())

    def _update_mail(self, actions: list[Action]) -> bool:
        if not actions:
            return False
        db, now = self.db, self.clock()
        with db:
            for action in actions:
                if isinstance(action, Move):
                    _move(db, action, now)
                elif isinstance(action, Hold):
                    messages.update(
                        db, action.message, now, action.message.state, action.reason, **action.changes
                    )
                elif isinstance(action, Enqueue):
                    messages.add_once(db, action.draft, now)
        return any(not isinstance(action, Hold) or action.changes for action in actions)


def is_news(db: Store, action: Action) -> bool:
    return not (isinstance(action, Enqueue) and messages.with_key(db, action.draft))


def _changes_mail(db: Store, action: Action) -> bool:
    if isinstance(action, Hold):
        return bool(action.changes) or action.reason != action.message.reason
    return isinstance(action, Move | Enqueue) and is_news(db, action)


def _move(db: Store, move: Move, now: float) -> None:
    message = move.message
    if move.state not in TRANSITIONS[message.state]:
        # It was seen and acted on between two passes.
        if not messages.update(db, message, now, State.SEEN):
            return
        [message] = messages.reread(db, [message])
    messages.update(db, message, now, move.state, move.reason, **move.changes)


def _follow_main(places: Places, db: Store, follow: FollowMain, now: float) -> bool:
    """Register the new main, make the old one a worker, and raise one alert: all of it, or none."""
    team, new, old = follow.team, follow.main, follow.previous
    try:
        with registry.editing(places, db, team.name, team.workspace) as roles:
            last = claims.latest_successions(db).get(team.key)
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
            claims.add_succession(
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


def seats(plan: Plan) -> list[Seat]:
    return [
        Seat(
            team.key,
            team.name,
            role.key,
            role.name,
            role.session.id,
            role.session.engine and role.session.engine.pid,
        )
        for team in plan.teams
        for role in team.roles.values()
        if role.source is not Source.WORKSPACE
    ]
