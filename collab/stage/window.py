"""One conversation, as the person in front of the app has it."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from collab.stage.completions import Json, Request
from collab.stage.host import Host
from collab.stage.model import Model
from collab.stage.steps import Step
from collab.stage.waiting import PATIENCE, until


@dataclass
class Prompt:
    """The engine's request for permission to use a tool."""

    request: Json = field(repr=False)
    command: str | None
    pending: bool = True


class Window:
    def __init__(self, host: Host, model: Model, home: Path, cwd: Path, resume: str | None) -> None:
        self._host = host
        self._model = model
        self._home = home
        self._answering = threading.Lock()
        self.cwd = cwd
        self.pid = host.child.popen.pid
        self.endpoint = host.endpoint
        self.prompts: list[Prompt] = []
        self.auto_answer: bool | None = None
        self.id = host.open(cwd, resume)
        host.listeners.append(self._heard)

    @property
    def transcript(self) -> Path:
        """The session's transcript. Some engines create it only with the first turn, so this waits."""
        return until(lambda: next(self._home.glob(f"projects/*/{self.id}.jsonl"), None))

    @property
    def requests(self) -> list[Request]:
        """This session's calls of the model so far."""
        return [request for request in self._model.requests if request.session == self.id]

    def will(self, *steps: Step) -> None:
        """Queue steps, one for each of this session's next calls of the model."""
        self._model.will(self.id, *steps)

    def hears(self, text: str, timeout: float = PATIENCE) -> Request:
        """Wait for a call of the model by this session that brings the text as something new."""
        return self._model.wait_for(lambda call: call.session == self.id and text in call.news, timeout)

    def prompt(self, text: str, timeout: float = PATIENCE) -> str:
        """Type a message, wait for the end of the turn, and return the stop reason."""
        return self.start(text).result(timeout)

    def start(self, text: str) -> Future[str]:
        return self._host.prompt(self.id, text)

    def cancel(self) -> None:
        self._host.cancel(self.id)
        while prompt := self._take_prompt():
            self._host.rpc.respond(prompt.request, {"outcome": {"outcome": "cancelled"}})

    def answer(self, allow: bool, timeout: float = PATIENCE) -> Prompt:
        """Answer the oldest pending permission prompt, waiting for one if need be."""
        prompt = until(self._take_prompt, timeout)
        kind = "allow_once" if allow else "reject_once"
        option = next(option for option in prompt.request["params"]["options"] if option["kind"] == kind)
        outcome = {"outcome": "selected", "optionId": option["optionId"]}
        self._host.rpc.respond(prompt.request, {"outcome": outcome})
        return prompt

    def rename(self, title: str) -> None:
        self._host.rename(self.id, title)

    def clear(self) -> None:
        self.id = self._host.clear(self.id)

    def close(self) -> None:
        self._host.close(self.id)
        self._host.listeners.remove(self._heard)

    def kill(self) -> None:
        """Kill the engine process outright. On the resident host that ends every window."""
        self._host.child.kill()

    def _take_prompt(self) -> Prompt | None:
        with self._answering:
            prompt = next((prompt for prompt in self.prompts if prompt.pending), None)
            if prompt:
                prompt.pending = False
            return prompt

    def _heard(self, message: Json) -> None:
        if message["method"] != "session/request_permission":
            return
        params = message["params"]
        if self.endpoint is None and params["sessionId"] != self.id:
            return
        tool_call = params.get("subject", params).get("toolCall", {})
        self.prompts.append(Prompt(message, tool_call.get("rawInput", {}).get("command")))
        if self.auto_answer is not None:
            self.answer(self.auto_answer)
