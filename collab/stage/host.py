"""What a window needs from the engine process behind it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from collab.stage.completions import Json
from collab.stage.processes import Child
from collab.stage.rpc import Rpc


class Host(ABC):
    endpoint: str | None = None

    def __init__(self, child: Child) -> None:
        self.child = child
        self.rpc = Rpc(self._send, self._heard)
        self.listeners: list[Callable[[Json], None]] = []

    @abstractmethod
    def open(self, cwd: Path, resume: str | None) -> str:
        """Create or load a session, and return its id."""

    @abstractmethod
    def prompt(self, session: str, text: str) -> Future[str]:
        """Start a turn. The future gives the stop reason."""

    def cancel(self, session: str) -> None:
        self.rpc.notify("session/cancel", {"sessionId": session})

    @abstractmethod
    def rename(self, session: str, title: str) -> None: ...

    @abstractmethod
    def clear(self, session: str) -> str:
        """Start the window afresh, and return the id of its new session."""

    @abstractmethod
    def close(self, session: str) -> None: ...

    @abstractmethod
    def _send(self, message: Json) -> None: ...

    def _heard(self, message: Json) -> None:
        for listener in list(self.listeners):
            listener(message)


def prompt_params(session: str, text: str) -> Json:
    return {"sessionId": session, "prompt": [{"type": "text", "text": text}]}
