"""Whether each engine's gateway answers, and whether each member can be woken."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.delivery import route_to
from collab.decide.plan import Plan
from collab.doctor.findings import Finding, note, ok, problem, warning
from collab.host import credentials
from collab.host.engines import Engine, Gateway
from collab.i18n import Phrase
from collab.model.mail import Route
from collab.places import Places

START_WAITER = Phrase("Ask its agent to run `collabd wait` in the background.")


def check(places: Places, plan: Plan, asked_at: float) -> Iterator[Finding]:
    snapshot = plan.snapshot
    if not snapshot.engines:
        yield warning(
            "gateway", Phrase("No engine of this home is running."), Phrase("Open a session in the app.")
        )
    for engine in snapshot.engines.values():
        yield _check_engine(places, engine, asked_at)
    for _team, role in plan.teams.members():
        if role.session.is_open and route_to(snapshot, role.session) is Route.TURN_END:
            text = Phrase("{session} cannot be woken while it is idle.", session=role.session.label)
            yield warning("route", text, START_WAITER)


def _check_engine(places: Places, engine: Engine, asked_at: float) -> Finding:
    pid = engine.pid
    if not engine.endpoint:
        return note(
            "gateway", Phrase("Engine {pid} has no loopback gateway. Its mail goes at a turn's end.", pid=pid)
        )
    # A view keeps no answer from a gateway that refuses it.
    if engine.probe.at < asked_at:
        return _refusal(places, pid)
    if engine.gateway is Gateway.READY:
        return ok("gateway", Phrase("The gateway of engine {pid} answers.", pid=pid))
    if engine.gateway is Gateway.OLD:
        return note(
            "gateway",
            Phrase("Engine {pid} is too old to take replies. Its mail goes at a turn's end.", pid=pid),
        )
    text = Phrase(
        "The gateway of engine {pid} does not answer, or not in a form that collabd knows.", pid=pid
    )
    return problem("gateway", text, Phrase("Close that session and open it again."))


def _refusal(places: Places, pid: int) -> Finding:
    if credentials.password(places.home):
        text = Phrase("The gateway of engine {pid} refuses this shell's password.", pid=pid)
        return problem(
            "gateway", text, Phrase("Restart the app, so that all its sessions have the same one.")
        )
    text = Phrase("The gateway of engine {pid} wants a password, which only hooks and agents have.", pid=pid)
    return note("gateway", text, Phrase("Run `collabd doctor --live` to try it through a hook."))
