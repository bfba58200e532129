"""Prompting a session over ACP, for engines that have no reply route.

Loading any session but the one that the process holds wedges the user's window, so callers must be sure.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import suppress

import httpx

from collab.host.engines import Engine
from collab.host.gateway import Outcome, connect, outcome_of

_SECONDS = 20.0


class _Refused(Exception):
    pass


def prompt(engine: Engine, password: str | None, session: str, cwd: str, text: str) -> Outcome:
    outcome = Outcome.UNREACHED
    with (
        suppress(httpx.HTTPError, _Refused, ValueError, LookupError),
        connect(engine, password, _SECONDS) as client,
    ):
        opened = client.post("/acp/connect")
        if outcome_of(opened.status_code) is Outcome.UNAUTHORISED:
            return Outcome.UNAUTHORISED
        grant = opened.raise_for_status().json()
        client.headers["acp-connection-id"] = grant["connectionId"]
        client.headers["acp-session-token"] = grant.get("sessionToken") or ""
        client.headers["Accept"] = "application/json, text/event-stream"
        try:
            _call(client, 1, "initialize", {"protocolVersion": 1})
            _call(client, 2, "session/load", {"sessionId": session, "cwd": cwd, "mcpServers": []})
            outcome = Outcome.UNKNOWN
            _call(
                client,
                3,
                "session/prompt",
                {"sessionId": session, "prompt": [{"type": "text", "text": text}]},
            )
            outcome = Outcome.ACCEPTED
        finally:
            client.delete("/acp")
    return outcome


def _call(client: httpx.Client, number: int, method: str, params: dict[str, object]) -> None:
    request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
    with client.stream("POST", "/acp", json=request) as response:
        for message in _messages(response.raise_for_status()):
            if message.get("id") == number and "method" not in message:
                # Errors come inside a 200.
                if "error" in message:
                    break
                return
    raise _Refused


def _messages(response: httpx.Response) -> Iterator[dict[str, object]]:
    # Not iter_lines(), which also splits at U+2028 inside a JSON string.
    pending = b""
    # httpx times each read, and a turn that keeps streaming would keep us.
    deadline = time.monotonic() + _SECONDS
    for chunk in response.iter_bytes():
        *lines, pending = (pending + chunk).split(b"\n")
        yield from (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))
        if time.monotonic() > deadline:
            return
    if pending.startswith(b"{"):
        yield json.loads(pending)
