"""Carrying out a plan, and recording it."""

from __future__ import annotations

from collections.abc import Callable

from collab import wake
from collab.decide.actions import (
    Action,
    AskGateway,
    AwaitTurnEnd,
    CallWaiter,
    Chore,
    Enqueue,
    Hold,
    Move,
    Post,
    Ring,
)
from collab.decide.plan import Plan
from collab.decide.teams import Source
from collab.errands import Errands
from collab.model.mail import TRANSITIONS, Route, State
from collab.places import Places
from collab.routes import parcels, turn_end
from collab.routes.push import Gateways
from collab.store import Store, alerts, messages, roster, waiters
from collab.store.roster import Seat

_RINGS = 4


class Actor:
    """`own_engine` is the engine whose hook started this process, if one did."""

    def __init__(self, places: Places, db: Store, clock: Callable[[], float], own_engine: int | None) -> None:
        self.places = places
        self.db = db
        self.clock = clock
        self.errands = Errands()
        self.gateways = Gateways(places.home, db, self.errands, clock, own_engine)
        self._rung: dict[str, list[float]] = {}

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
                waiters.call(self.db, action.session.id, self.clock())
            elif isinstance(action, AskGateway):
                self.gateways.ask(action.engine)
        self._ring({action.occasion for action in actions if isinstance(action, Ring)})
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

    def _ring(self, occasions: set[str]) -> None:
        """A session that has just opened is not listening yet, so ring a few times for each occasion."""
        now = self.clock()
        self._rung = {occasion: self._rung.get(occasion, []) for occasion in occasions}
        due = [
            times
            for times in self._rung.values()
            if len(times) < _RINGS and (not times or now - times[-1] >= 2 ** len(times))
        ]
        for times in due:
            times.append(now)
        if due:
            wake.ring(self.places)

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
