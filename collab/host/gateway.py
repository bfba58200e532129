"""Talking to one engine's loopback gateway."""

from __future__ import annotations

import ssl
from enum import StrEnum
from urllib.parse import quote

import httpx
import msgspec

from collab import processes
from collab.host.engines import Engine, Gateway, Probe

_PROBE_SECONDS = 2.0
# A reply first waits for the target's own UserPromptSubmit hooks.
_REPLY_SECONDS = 20.0


class Outcome(StrEnum):
    ACCEPTED = "accepted"
    # The text may or may not have been taken. Only the transcript can tell.
    UNKNOWN = "unknown"
    # The rest are certain: the text was not taken.
    UNREACHED = "unreached"
    UNAUTHORISED = "unauthorised"
    NO_ROUTE = "no-route"
    NOT_LIVE = "not-live"


_REFUSALS = {
    401: Outcome.UNAUTHORISED,
    403: Outcome.UNAUTHORISED,
    404: Outcome.NO_ROUTE,
    409: Outcome.NOT_LIVE,
}


class _Auth(msgspec.Struct, rename="camel"):
    auth_enabled: bool = True
    authenticated: bool = False


class _Live(msgspec.Struct, rename="camel"):
    session_id: str | None = None


class _LiveAnswer(msgspec.Struct):
    data: _Live


def connect(engine: Engine, password: str | None, timeout: float) -> httpx.Client:
    if not engine.endpoint or not processes.is_alive(engine.pid, engine.started_at):
        raise httpx.ConnectError("the engine has gone, and its port may be someone else's")
    return _client(engine.endpoint, password, timeout)


def _client(endpoint: str, password: str | None, timeout: float) -> httpx.Client:
    headers = {b"X-CodeBuddy-Request": b"1"}
    if password:
        headers[b"Authorization"] = f"Bearer {password}".encode()
    # No proxy is consulted, and the empty TLS context saves loading certificates that http never needs.
    no_tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return httpx.Client(
        base_url=f"{endpoint}/api/v1", headers=headers, timeout=timeout, trust_env=False, verify=no_tls
    )


def warm_up() -> None:
    """httpx imports its transport when the first client is made."""
    _client("http://127.0.0.1", None, 0).close()


def outcome_of(status: int) -> Outcome:
    return Outcome.ACCEPTED if status == 200 else _REFUSALS.get(status, Outcome.UNKNOWN)


def probe(engine: Engine, password: str | None, now: float) -> Probe:
    """Which session the engine holds, and whether it takes replies."""
    try:
        with connect(engine, password, _PROBE_SECONDS) as client:
            # This route is open, so a wrong password does not count as a failed login.
            status = client.get("/auth/status")
            auth = msgspec.json.decode(status.content, type=_Auth) if status.is_success else None
            guarded = auth.auth_enabled if auth else bool(password)
            if auth and auth.auth_enabled and not auth.authenticated:
                return Probe(now, Gateway.LOCKED, guarded=True)
            live = client.get("/sessions/live")
            match outcome_of(live.status_code):
                case Outcome.ACCEPTED:
                    session = msgspec.json.decode(live.content, type=_LiveAnswer).data.session_id
                    return Probe(now, Gateway.READY, guarded, session)
                case Outcome.UNAUTHORISED:
                    return Probe(now, Gateway.LOCKED, guarded=True)
                case Outcome.NO_ROUTE:
                    return Probe(now, Gateway.OLD, guarded)
    except (httpx.HTTPError, msgspec.DecodeError):
        pass
    return Probe(now, Gateway.SILENT)


def reply(engine: Engine, password: str | None, session: str, text: str) -> Outcome:
    try:
        with connect(engine, password, _REPLY_SECONDS) as client:
            answer = client.post(f"/sessions/{quote(session, safe='')}/reply", json={"text": text})
    except (httpx.ConnectError, httpx.ConnectTimeout):
        return Outcome.UNREACHED
    except httpx.HTTPError:
        return Outcome.UNKNOWN
    return outcome_of(answer.status_code)
