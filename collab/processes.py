"""Which processes are alive. A pid alone proves nothing, since pids are reused."""

from __future__ import annotations

import os
import sys

# Start times are rounded, differently by each system and by the host.
_SLACK_SECONDS = 2.0
_WRAPPERS = ("sh", "bash", "dash", "zsh", "env", "cmd", "powershell", "pwsh", "collabd", "python")


def started_at(pid: int) -> float | None:
    import psutil

    if sys.platform == "darwin":
        # psutil would add every later setting of the clock to the time, and a pid file's does not move.
        psutil._psplatform.INIT_BOOT_TIME = 0  # type: ignore[attr-defined]
    try:
        process = psutil.Process(pid)
        # Windows has no zombies, and there status() walks the list of every process.
        ended = sys.platform != "win32" and process.status() == psutil.STATUS_ZOMBIE
        return None if ended else process.create_time()
    except (psutil.Error, OSError, ValueError, OverflowError):
        return None


def running(pids: set[int]) -> set[int]:
    """Those that are in use, at one call however many are not."""
    if not pids:
        return pids
    import psutil

    return pids.intersection(psutil.pids())


def same_process(started: float | None, known_alive_at: float) -> bool:
    """A process that started after the pid was last known to be in use is a stranger."""
    return started is not None and started <= known_alive_at + _SLACK_SECONDS


def is_alive(pid: int, known_alive_at: float) -> bool:
    return same_process(started_at(pid), known_alive_at)


def may_exist(pid: int) -> bool:
    """A quick guess, for the wording of a message only."""
    if sys.platform == "win32":
        # There, os.kill(pid, 0) sends Ctrl+C.
        return started_at(pid) is not None
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def engine_above(*, direct_child: bool) -> int | None:
    """The engine that ran this hook: the nearest ancestor that is not a shell or a launcher."""
    if direct_child and sys.platform != "win32":
        return os.getppid() if os.getppid() > 1 else None
    import psutil

    try:
        for parent in psutil.Process().parents():
            # Not name(), which Wine cannot answer. A login shell's starts with a dash.
            program = os.path.basename(next(iter(parent.cmdline()), "")).lstrip("-")
            if program.lower().removesuffix(".exe").rstrip("0123456789.") not in _WRAPPERS:
                return parent.pid if parent.pid > 1 else None
    except (psutil.Error, OSError):
        pass
    return None
