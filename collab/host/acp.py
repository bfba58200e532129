"""Prompting a session over ACP, for engines that have no reply route.

Loading any session but the one that the process holds wedges the user's window, so callers must be sure.
"""

from __future__ import annotations

import itertools
import json
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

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
        for message in messages_in(response.raise_for_status(), _SECONDS):
            if message.get("id") == number and "method" not in message:
                # Errors come inside a 200.
                if "error" in message:
                    break
                return
    raise _Refused


def messages_in(response: httpx.Response, seconds: float = math.inf) -> Iterator[dict[str, Any]]:
    """Those of an event stream, or the one of a plain answer."""
    # httpx times each read, and a turn that keeps streaming would keep us.
    deadline = time.monotonic() + seconds
    # Not iter_lines(), which also splits at U+2028 inside a JSON string.
    pending = b""
    for chunk in itertools.chain(response.iter_bytes(), [b"\n"]):
        *lines, pending = (pending + chunk).split(b"\n")
        payloads = (line.removeprefix(b"data:").strip() for line in lines)
        yield from (json.loads(payload) for payload in payloads if payload.startswith(b"{"))
        if time.monotonic() > deadline:
            return
