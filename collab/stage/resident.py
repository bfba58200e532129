"""The resident host: many sessions in one process, spoken to over stdio."""

import json
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import IO, cast

from collab.errors import CollabError
from collab.i18n import _
from collab.stage.completions import Json
from collab.stage.host import Host, prompt_params
from collab.stage.model import MODEL, Model
from collab.stage.processes import Child
from collab.stage.waiting import PATIENCE


def scripted_product(package: Path, model: Model) -> Json:
    """The packaged product configuration, pointed at the scripted model so that it never calls the vendor."""
    product: Json = json.loads((package / "product.json").read_text(encoding="utf-8"))
    for loader_directive in ("$schema", "productConfigEnv", "productConfigPathEnv"):
        del product[loader_directive]
    return product | {
        "endpoint": model.url,
        "stagingEndpoint": model.url,
        "networkEnvironment": "external",
        "models": [model.entry()],
        "agents": [agent | {"models": [MODEL]} for agent in product["agents"]],
    }


class ResidentHost(Host):
    def __init__(self, child: Child, product: Json) -> None:
        super().__init__(child)
        self._writing = threading.Lock()
        self._turns: dict[str, list[Future[str]]] = {}
        self._used: set[str] = set()
        self.listeners.append(self._note_idle)
        threading.Thread(target=self._listen, daemon=True).start()
        self._initialize()
        self._provision(product)

    def open(self, cwd: Path, resume: str | None) -> str:
        params = {"cwd": str(cwd), "mcpServers": []}
        if resume:
            self.rpc.call("session/resume", {"sessionId": resume, **params})
            self._used.add(resume)
        return resume or str(self.rpc.call("session/new", params)["sessionId"])

    def prompt(self, session: str, text: str) -> Future[str]:
        return self._until_idle(session, "session/prompt", prompt_params(session, text))

    def rename(self, session: str, title: str) -> None:
        # A session with no record cannot be titled. Clearing writes one, with no hook and no model call.
        if session not in self._used:
            self.clear(session)
        self.rpc.call("session/set_title", {"sessionId": session, "title": title})

    def clear(self, session: str) -> str:
        """This host clears in place: the session keeps its id, title and transcript."""
        self._until_idle(session, "session/clear", {"sessionId": session}).result(PATIENCE)
        return session

    def close(self, session: str) -> None:
        self.rpc.call("session/close", {"sessionId": session})

    def _initialize(self) -> None:
        external = {"mode": "external"}
        agent: Json = {"elicitation": {"form": {}, "url": {}}}  # refused without these
        capabilities = {"agent": agent, "account": external, "product": external}
        client = {"name": "collabd-stage", "version": "1"}
        self.rpc.call(
            "initialize", {"protocolVersion": 1, "clientInfo": client, "capabilities": capabilities}
        )
        self.rpc.notify("initialized", {})

    def _provision(self, product: Json) -> None:
        credential = {"type": "bearer", "accessToken": "dummy"}
        account = {"state": "authenticated", "account": {"id": "stage"}, "credential": credential}
        self.rpc.call("account/provision", account)
        current = self.rpc.call("product/read", {})
        expected = {"expectedGeneration": current["generation"], "expectedRevision": current["revision"]}
        resolved = {"schemaVersion": 1, "kind": "resolved", "configuration": product}
        self.rpc.call("product/provision", {**expected, "product": resolved})

    def _until_idle(self, session: str, method: str, params: Json) -> Future[str]:
        """The response only accepts the work. Its end comes as a notification, and may come first."""
        ended: Future[str] = Future()
        self._used.add(session)
        self._turns.setdefault(session, []).append(ended)

        def refused(call: Future[Json]) -> None:
            if (error := call.exception()) and not ended.done():
                ended.set_exception(error)

        self.rpc.start(method, params).add_done_callback(refused)
        return ended

    def _note_idle(self, message: Json) -> None:
        update = message.get("params", {}).get("update", {})
        if update.get("state") == "idle" and (reason := update.get("stopReason")):
            for ended in self._open_turns(message["params"]["sessionId"]):
                ended.set_result(reason)

    def _open_turns(self, session: str) -> list[Future[str]]:
        return [ended for ended in self._turns.pop(session, []) if not ended.done()]

    def _listen(self) -> None:
        for line in cast(IO[bytes], self.child.popen.stdout):
            if line.endswith(b"\n"):  # a killed engine may stop in mid-line
                self.rpc.receive(json.loads(line))
        reason = _("The engine exited:\n{output}", output=self.child.last_words())
        self.rpc.fail_all(reason)
        for session in list(self._turns):
            for ended in self._open_turns(session):
                ended.set_exception(CollabError(reason))

    def _send(self, message: Json) -> None:
        stdin = cast(IO[bytes], self.child.popen.stdin)
        try:
            with self._writing:
                stdin.write(json.dumps(message).encode() + b"\n")
                stdin.flush()
        except OSError as error:
            if "method" in message and "id" in message:
                self.rpc.fail(message["id"], repr(error))
