"""The client's half of a JSON-RPC conversation, whatever carries it."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future

from collab.errors import CollabError
from collab.i18n import _
from collab.stage.completions import Json
from collab.stage.waiting import PATIENCE


class RpcError(CollabError):
    def __init__(self, reason: object) -> None:
        super().__init__(_("The engine failed a request: {reason}", reason=reason))
        self.reason = reason


class Rpc:
    def __init__(self, send: Callable[[Json], None], listener: Callable[[Json], None]) -> None:
        self._send = send
        self._listener = listener
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[Json]] = {}

    def call(self, method: str, params: Json) -> Json:
        return self.start(method, params).result(PATIENCE)

    def start(self, method: str, params: Json) -> Future[Json]:
        number = next(self._ids)
        future = self._waiting[number] = Future()
        self._send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        return future

    def notify(self, method: str, params: Json) -> None:
        self._send({"jsonrpc": "2.0", "method": method, "params": params})

    def respond(self, request: Json, result: Json) -> None:
        self._send({"jsonrpc": "2.0", "id": request["id"], "result": result})

    def receive(self, message: Json) -> None:
        if "method" in message:
            self._listener(message)
        elif "error" in message:
            self.fail(message.get("id", 0), message["error"])
        elif future := self._waiting.pop(message.get("id", 0), None):
            future.set_result(message.get("result") or {})

    def fail(self, number: int, reason: object) -> None:
        if future := self._waiting.pop(number, None):
            future.set_exception(RpcError(reason))

    def fail_all(self, reason: str) -> None:
        for number in list(self._waiting):
            self.fail(number, reason)
