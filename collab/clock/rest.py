"""How a lingering tick waits between passes: for a poke, a finished request, a deadline or the next poll."""

from __future__ import annotations

import contextlib
import gc
import time
from collections import deque
from collections.abc import Callable

from collab import journal, wake
from collab.clock.watcher import watching
from collab.decide.plan import Plan
from collab.tick import Tick

_SOONEST, _CALM, _LONGEST = 0.05, 3.0, 10.0
# Polling uses about a thousandth of a core, however much a pass has to stat.
_REST_PER_WORK = 1000
_UNWATCHED_SECONDS = 0.2


class Rest(contextlib.ExitStack):
    def __init__(self, tick: Tick, must_leave: Callable[[], bool]) -> None:
        super().__init__()
        self._tick, self._must_leave, self._news = tick, must_leave, tick.actor.errands.news
        self._stirred_at = time.monotonic()
        # The least of these is what a poll costs. The others paid for imports or deliveries.
        self._works = deque([0.0], maxlen=4)
        self._look_every = _CALM
        try:
            self.enter_context(watching(tick.places.pokes, self._news.set))
        except Exception as error:
            # watchdog raises OSError on Linux, SystemError on macOS and queue.Empty on Windows.
            journal.write(tick.places, "watcher-failed", repr(error))
            self._look_every = _UNWATCHED_SECONDS
        tick.actor.gateways.warm_up()
        # All that is alive now is imports, which no collection need look at again.
        gc.freeze()

    def after(self, plan: Plan | None, work: float) -> None:
        """`plan` is None after a pass that failed. `work` is the CPU time that the pass took."""
        self._works.append(work)
        if plan is None or not self._tick.stamp:
            # Whatever keeps a pass from finishing must not make us spin.
            time.sleep(_SOONEST if plan else _CALM)
            return
        # Now, and not between a `send` and its delivery.
        gc.collect()
        deadline = time.monotonic() + self._seconds(plan)
        while (left := deadline - time.monotonic()) > 0:
            if wake.stamp(self._tick.places) != self._tick.stamp or self._news.wait(
                min(left, self._look_every)
            ):
                self._news.clear()
                self._stirred_at = time.monotonic()
                return
            if left > self._look_every and self._must_leave():
                return

    def _seconds(self, plan: Plan) -> float:
        waits = [min(max(_CALM, min(self._works) * _REST_PER_WORK), _LONGEST)]
        if any(owed.soon for owed in plan.owed):
            # Quick at first, since most turns start at once.
            waits.append(max(_SOONEST, (time.monotonic() - self._stirred_at) / 3))
        waits += (owed.at - time.time() for owed in plan.owed if owed.at and owed.at > plan.snapshot.now)
        return min(waits)
