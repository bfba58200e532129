"""An engine that serves one session over a loopback gateway, driven through ACP as the app drives it."""

import socket
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import httpx

from collab.errors import CollabError
from collab.host.acp import messages_in
from collab.i18n import _
from collab.stage.completions import Json
from collab.stage.host import Host, prompt_params
from collab.stage.processes import Child
from collab.stage.rpc import RpcError
from collab.stage.waiting import PATIENCE, until

ACP = "/api/v1/acp"
CANCEL_BARRIER = 0.5  # seconds after a cancel in which the engine cancels any new prompt too


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class GatewayHost(Host):
    def __init__(self, child: Child, port: int, password: str) -> None:
        super().__init__(child)
        self.endpoint = f"http://127.0.0.1:{port}"
        self._newest = ""
        self._barrier_ends = 0.0
        self.listeners.append(self._note_session)
        self.http = httpx.Client(
            base_url=self.endpoint,
            headers={"X-CodeBuddy-Request": "1", "Authorization": f"Bearer {password}"},
            timeout=PATIENCE,
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=False,
        )
        self._acp = until(self._connect)
        self._attach()
        self.rpc.call("initialize", {"protocolVersion": 1, "clientCapabilities": {}})

    def open(self, cwd: Path, resume: str | None) -> str:
        params = {"cwd": str(cwd), "mcpServers": []}
        if resume:
            self.rpc.call("session/load", {"sessionId": resume, **params})
        return resume or str(self.rpc.call("session/new", params)["sessionId"])

    def prompt(self, session: str, text: str) -> Future[str]:
        ended: Future[str] = Future()

        def settle(call: Future[Json]) -> None:
            error = call.exception()
            reason = "error" if error else call.result()["stopReason"]
            if reason == "cancelled":
                self._barrier_ends = time.monotonic() + CANCEL_BARRIER
            if error and not _is_model_error(error):
                ended.set_exception(error)
            else:
                ended.set_result(reason)

        time.sleep(max(0.0, self._barrier_ends - time.monotonic()))
        self.rpc.start("session/prompt", prompt_params(session, text)).add_done_callback(settle)
        return ended

    def rename(self, session: str, title: str) -> None:
        self.http.post(f"/api/v1/sessions/{session}/rename", json={"name": title}).raise_for_status()

    def clear(self, session: str) -> str:
        self._newest = ""
        self.prompt(session, "/clear").result(PATIENCE)
        return until(lambda: self._newest)

    def close(self, session: str) -> None:
        self.child.stop()

    def _note_session(self, message: Json) -> None:
        meta = message.get("params", {}).get("update", {}).get("_meta") or {}
        self._newest = meta.get("codebuddy.ai/newSessionId") or self._newest

    def _connect(self) -> dict[str, str] | None:
        if self.child.popen.poll() is not None:
            raise CollabError(_("The engine exited as it started:\n{output}", output=self.child.last_words()))
        try:
            granted = self.http.post(f"{ACP}/connect").raise_for_status().json()
        except httpx.HTTPError:
            return None
        return {
            "acp-connection-id": granted["connectionId"],
            "acp-session-token": granted.get("sessionToken", ""),
            "Accept": "application/json, text/event-stream",
        }

    def _attach(self) -> None:
        """Keep the event stream open: that is how the engine knows that a window shows the session."""
        attached = threading.Event()

        def listen() -> None:
            with (
                suppress(httpx.HTTPError),
                self.http.stream("GET", ACP, headers=self._acp, timeout=None) as events,
            ):
                attached.set()
                self._receive(events)
            attached.set()

        threading.Thread(target=listen, daemon=True).start()
        attached.wait(PATIENCE)

    def _send(self, message: Json) -> None:
        threading.Thread(target=self._post, args=(message,), daemon=True).start()

    def _post(self, message: Json) -> None:
        try:
            with self.http.stream("POST", ACP, json=message, headers=self._acp, timeout=None) as response:
                self._receive(response)
            reason = f"HTTP {response.status_code}"
        except httpx.HTTPError as error:
            reason = repr(error)
        if "method" in message and "id" in message:
            self.rpc.fail(message["id"], reason)

    def _receive(self, response: httpx.Response) -> None:
        for message in messages_in(response):
            self.rpc.receive(message)


def _is_model_error(error: BaseException) -> bool:
    """Newer engines report a failed turn as a failed request, older ones as a stop reason."""
    reason = error.reason if isinstance(error, RpcError) else None
    return isinstance(reason, dict) and "statusCode" in (reason.get("data") or {})
