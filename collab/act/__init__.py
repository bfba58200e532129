"""Carrying out a plan, and recording it."""

from __future__ import annotations

from collections.abc import Callable

from collab import wake
from collab.act import chores, mail
from collab.act.publish import publish
from collab.decide.actions import Action, AskGateway, AwaitTurnEnd, CallWaiter, Chore, Post, Ring
from collab.decide.plan import Plan
from collab.errands import Errands
from collab.model.mail import Route
from collab.places import Places
from collab.routes import parcels, turn_end
from collab.routes.gateways import Gateways
from collab.store import Store, waiters

_RINGS = 4


class Actor:
    """`own_engine` is the engine whose hook started this process, if one did."""

    def __init__(self, places: Places, db: Store, now: Callable[[], float], own_engine: int | None) -> None:
        self.places = places
        self.db = db
        self.now = now
        self.errands = Errands()
        self.gateways = Gateways(places.home, db, self.errands, now, own_engine)
        self._rung: dict[str, list[float]] = {}

    def carry_out(self, plan: Plan, actions: list[Action], last_pass: bool) -> bool:
        """True if anything has changed that gives another pass more to do."""
        changed = mail.update(self.db, actions, self.now())
        for chore in (action for action in actions if isinstance(action, Chore)):
            changed |= chores.perform(self, chore)
        # After a change the next pass posts instead, so that what was just queued joins the batch.
        if last_pass or not changed:
            self._post(plan, actions)
        # Before any waiter is called, since its turn's Stop hook will look.
        turn_end.expect(self.places, (a.session.id for a in plan.actions if isinstance(a, AwaitTurnEnd)))
        for action in actions:
            if isinstance(action, CallWaiter):
                waiters.call(self.db, action.session.id, self.now())
            elif isinstance(action, AskGateway):
                self.gateways.ask(action.engine)
        self._ring({action.occasion for action in actions if isinstance(action, Ring)})
        return publish(self.db, plan, self.now()) or changed

    def _post(self, plan: Plan, actions: list[Action]) -> None:
        for post in (a for a in actions if isinstance(a, Post) and a.route is not Route.TURN_END):
            if parcel := parcels.reserve(self.places, self.db, plan, post, self.now()):
                self.gateways.post(parcel)

    def _ring(self, occasions: set[str]) -> None:
        """A session that has just opened is not listening yet, so ring a few times for each occasion."""
        now = self.now()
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
