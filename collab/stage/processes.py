"""Starting engine processes, and ending them with everything that they started."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from collab.stage.waiting import until

GRACE = 10.0  # seconds that an engine gets to exit by itself


class Processes:
    def __init__(self, user_home: Path, logs: Path) -> None:
        self._user_home = str(user_home)
        self._logs = logs
        self._children: list[Child] = []
        # A test may give itself the stage's HOME; whatever ran before the stage is not the stage's.
        self._bystanders = set(psutil.process_iter())

    def start(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], log: str, stdio: bool = False
    ) -> "Child":
        child = Child(command, cwd, env, self._logs / f"{log}.log", stdio)
        self._children.append(child)
        return child

    def running(self) -> set[psutil.Process]:
        """Find the engines, their descendants, and orphans that still carry the stage's HOME."""
        found = {process for child in self._children for process in child.family()}
        found.update(filter(self._carries_home, set(psutil.process_iter()) - self._bystanders))
        return set(filter(_alive, found))

    def end(self) -> None:
        until(self._sweep)
        for child in self._children:
            child.kill()
            child.release()

    def _sweep(self) -> bool:
        """Kill what is running. A dying process may just have forked, so only an empty pass is the last."""
        running = self.running()
        for process in running:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        return not running

    def _carries_home(self, process: psutil.Process) -> bool:
        try:
            return bool(process.environ().get("HOME") == self._user_home)
        except (psutil.Error, OSError):
            return False


class Child:
    """One engine process. Its stderr goes to the log, and so does its stdout unless it speaks on stdio."""

    def __init__(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], log: Path, stdio: bool
    ) -> None:
        self.log = log
        with log.open("ab") as output:
            self.popen = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.PIPE if stdio else subprocess.DEVNULL,
                stdout=subprocess.PIPE if stdio else output,
                stderr=output,
                start_new_session=sys.platform != "win32",
            )
        self._process = psutil.Process(self.popen.pid)
        self._seen = {self._process}

    def family(self) -> set[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            self._seen.update(self._process.children(recursive=True))
        return set(self._seen)

    def stop(self) -> None:
        self.family()
        self.popen.terminate()
        try:
            self.popen.wait(GRACE)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        self.family()
        self.popen.kill()
        self.popen.wait()

    def release(self) -> None:
        for pipe in filter(None, (self.popen.stdin, self.popen.stdout)):
            with suppress(OSError):
                pipe.close()

    def last_words(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")[-2000:]


def _alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False
