"""The tick: observe the host and the store, decide, act. The caller holds the lock."""

from __future__ import annotations

import time
from collections.abc import Callable

from collab import wake
from collab.act import Actor
from collab.act.follow import follow_mains
from collab.board import refresh as board
from collab.decide.actions import Action
from collab.decide.plan import Plan, decide
from collab.observe import observe, remember
from collab.places import Places
from collab.store import Store, facts
from collab.store.facts import Fact

# One step enables the next: a receipt frees the next batch, a dead letter makes a notice.
_MAX_PASSES = 8
# After this, a tick that does not linger starts nothing new.
_ROUND_SECONDS = 3


class Tick:
    def __init__(
        self,
        places: Places,
        db: Store,
        own_engine: int | None = None,
        only: Callable[[Action], bool] = lambda action: True,
    ) -> None:
        self.places, self.db, self.now, self._only = places, db, time.time, only
        self.actor = Actor(places, db, self.now, own_engine)
        # The last poke that has been attended to, and everything that was done since `run` was called.
        self.stamp = 0
        self.done: list[Action] = []

    def run(self) -> Plan:
        """Make passes until there is nothing more to do right now. Requests may still be under way."""
        self.done = []
        for number in range(1, _MAX_PASSES + 1):
            plan, again = self._pass(last=number == _MAX_PASSES)
            if not again:
                break
        settled = not (again or plan.owed or self.actor.errands or plan.snapshot.paused)
        facts.put(self.db, Fact.SETTLED, self.stamp if settled else 0)
        if again:
            self.stamp = 0
        elif not self.actor.errands:
            board.refresh(self.places, self.db, plan, leaving=settled)
        return plan

    def _pass(self, last: bool) -> tuple[Plan, bool]:
        self.stamp = wake.stamp(self.places)
        self.actor.errands.settle()
        # Read roles.json, the sessions with their titles and transcripts, and the mail.
        observation = observe(self.places, self.db, self.now(), self.actor.gateways.adjust)
        # Resolve main, title before registry; settle posted mail; choose what to deliver; check sizes.
        plan = decide(observation.snapshot)
        actions = list(filter(self._only, plan.actions))
        self.done += actions
        # Where title and registry differ, `_follow_main` comes before any delivery.
        again = follow_mains(self.places, self.db, plan, self.now())
        again = again or self.actor.carry_out(plan, actions, last)
        remember(self.db, observation)
        return plan, again

    def run_to_end(self) -> Plan:
        """Run, and wait for every request that this starts. For a tick that does not linger."""
        plan, done = self.run(), self.done
        deadline = time.monotonic() + _ROUND_SECONDS
        while self.actor.errands:
            self.actor.errands.wait_for_any()
            if time.monotonic() < deadline:
                plan = self.run()
                done += self.done
            else:
                self.actor.errands.settle()
        self.done = done
        return plan
