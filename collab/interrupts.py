"""Being asked to end, by Ctrl+C or by a signal."""

from __future__ import annotations

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def on_interrupt(react: Callable[[], object]) -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    # `nohup` asks for a hang-up to be ignored.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    with contextlib.ExitStack() as restore:
        for number in numbers:
            restore.callback(signal.signal, number, signal.signal(number, lambda _number, _frame: react()))
        yield
