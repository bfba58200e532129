"""What the scripted model can do when an engine calls it."""

import threading
from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 100
    completion_tokens: int = 10


@dataclass(frozen=True)
class Say:
    """Answer in words, which ends the turn."""

    text: str = "ACK"
    usage: Usage | None = None


@dataclass(frozen=True)
class Tool:
    """Call a tool. The engine calls the model again with the result."""

    name: str
    arguments: dict[str, object]
    usage: Usage | None = None


class Bash(Tool):
    def __init__(self, command: str, *, background: bool = False, **arguments: object) -> None:
        super().__init__("Bash", {"command": command, "run_in_background": background, **arguments})


@dataclass(frozen=True)
class Fail:
    """Answer with an HTTP error. Engines retry some statuses, and each retry is another call."""

    status: int = 400
    message: str = "scripted failure"


@dataclass(frozen=True)
class Hold:
    """Keep the session busy until `release()`, then take the step `then`."""

    then: "Step" = Say()
    reached: threading.Event = field(default_factory=threading.Event, init=False)
    released: threading.Event = field(default_factory=threading.Event, init=False)

    def release(self) -> None:
        self.released.set()


Step: TypeAlias = Say | Tool | Fail | Hold
