"""Slow work on other threads, so that one hanging gateway delays no one else's mail."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


class Errands:
    def __init__(self) -> None:
        # Set whenever an errand ends. A lingering tick sleeps on it.
        self.news = threading.Event()
        self._running: dict[str, tuple[Future[Any], Callable[[Any], None]]] = {}

    def __bool__(self) -> bool:
        return bool(self._running)

    def start(self, name: str, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run `work`, which must not touch the store, unless an errand of that name is under way."""
        if name not in self._running:
            future: Future[T] = Future()
            self._running[name] = (future, then)
            threading.Thread(target=partial(self._run, work, future), daemon=True).start()

    def settle(self) -> bool:
        """Give each finished errand's result to its `then`, on this thread. True if there was any."""
        finished = [name for name, (future, _then) in self._running.items() if future.done()]
        for name in finished:
            future, then = self._running.pop(name)
            then(future.result())
        return bool(finished)

    def wait_for_any(self) -> None:
        wait([future for future, _then in self._running.values()], return_when="FIRST_COMPLETED")

    def finish(self, seconds: float) -> None:
        """Settle those that end within the time."""
        wait([future for future, _then in self._running.values()], seconds)
        self.settle()

    def _run(self, work: Callable[[], T], future: Future[T]) -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        self.news.set()
