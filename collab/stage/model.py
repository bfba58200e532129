"""A model on loopback that does what it is told and remembers what it was asked."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from collab.i18n import _
from collab.stage.completions import Json, Request, read_request, stream
from collab.stage.steps import Fail, Hold, Say, Step, Tool, Usage
from collab.stage.waiting import PATIENCE

MODEL = "scripted"


class Model:
    """Answers a session's calls with the steps queued for it, and otherwise with `script(request)`."""

    def __init__(self) -> None:
        self.script: Callable[[Request], Step] = lambda request: Say()
        self.title = "Scripted session"
        self.usage = Usage()
        self.requests: list[Request] = []
        self._queued: defaultdict[str | None, deque[Step]] = defaultdict(deque)
        self._holds: list[Hold] = []
        self._arrived = threading.Condition()
        self._server = _Server(("127.0.0.1", 0), partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def will(self, session: str, *steps: Step) -> None:
        with self._arrived:
            self._queued[session].extend(steps)

    def wait_for(self, predicate: Callable[[Request], object], timeout: float = PATIENCE) -> Request:
        """Return the first turn request, past or future, that satisfies the predicate."""
        with self._arrived:
            found = self._arrived.wait_for(lambda: next(filter(predicate, self.requests), None), timeout)
        if found is None:
            raise TimeoutError(
                _("The model got no such request. Its last ones: {last}", last=self.requests[-5:])
            )
        return found

    def answer(self, request: Request) -> Say | Tool | Fail:
        step = self._turn(request) if request.tools else self._aside()
        while isinstance(step, Hold):
            self._holds.append(step)
            step.reached.set()
            step.released.wait()
            step = step.then
        return step

    def entry(self) -> Json:
        """Describe this model as an engine's configuration does."""
        return {
            "id": MODEL,
            "name": MODEL,
            "vendor": "local",
            "apiKey": "dummy",
            "url": f"{self.url}/v1/chat/completions",
            "supportsToolCall": True,
            "maxInputTokens": 200_000,
            "maxOutputTokens": 4096,
        }

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
        for hold in self._holds:
            hold.release()

    def _turn(self, request: Request) -> Step:
        with self._arrived:
            queued = self._queued[request.session]
            step = queued.popleft() if queued else None
            self.requests.append(request)
            self._arrived.notify_all()
        return step or self.script(request)

    def _aside(self) -> Step:
        return Say(json.dumps({"isNewTopic": True, "title": self.title}, ensure_ascii=False))


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # many engines start at once


class _Handler(BaseHTTPRequestHandler):
    """Also the engines' HTTP proxy: it refuses everything but completions, so nothing leaves the machine."""

    def __init__(self, model: Model, *args: Any) -> None:
        self.model = model
        with suppress(ConnectionError):  # a cancelled or killed engine hangs up in mid-call
            super().__init__(*args)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.endswith("/chat/completions"):
            self.send_error(404)
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = self.model.answer(read_request(headers, json.loads(body)))
        if isinstance(step, Fail):
            error = json.dumps({"error": {"message": step.message}})
            self._send(step.status, "application/json", error.encode())
        else:
            self._send(200, "text/event-stream", stream(step, step.usage or self.model.usage))

    def do_GET(self) -> None:
        self.send_error(404)

    def do_CONNECT(self) -> None:
        self.send_error(403)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log off stderr."""

    def _send(self, status: int, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
