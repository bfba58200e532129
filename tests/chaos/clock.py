"""One clock for every process of a run. It jumps ahead whenever the driver adds a step to a file."""

import array
import bisect
import os
import time

from collab import processes

STEP_SECONDS = 3
_real_time, _real_start = time.time, processes.started_at


class Clock:
    def __init__(self, root):
        self._steps = root / "steps"
        self._steps.touch()

    def install(self, patch=setattr):
        patch(time, "time", self.now)
        patch(processes, "started_at", self.started_at)

    def now(self):
        return _real_time() + os.path.getsize(self._steps) // 8 * STEP_SECONDS

    def step(self):
        with self._steps.open("ab") as file:
            array.array("d", [_real_time()]).tofile(file)

    def started_at(self, pid):
        """On this clock too, or a reused pid would pass for the process that had it before."""
        if (started := _real_start(pid)) is None:
            return None
        data = self._steps.read_bytes()
        steps = array.array("d", data[: len(data) // 8 * 8])
        # The system rounds start times, and too late a one would make a living engine look dead.
        return started + bisect.bisect(steps, started - 1) * STEP_SECONDS
