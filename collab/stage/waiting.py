"""Waiting for something that another process does."""

import time
from collections.abc import Callable
from typing import TypeVar

from collab.i18n import _

T = TypeVar("T")

PATIENCE = 60.0  # several engines starting at once on two cores need tens of seconds


def until(predicate: Callable[[], T | None], timeout: float = PATIENCE, interval: float = 0.05) -> T:
    """Poll until the predicate gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (value := predicate()):
        if time.monotonic() > deadline:
            raise TimeoutError(
                _("Waited {seconds} s in vain for {what}.", seconds=timeout, what=repr(predicate))
            )
        time.sleep(interval)
    return value
