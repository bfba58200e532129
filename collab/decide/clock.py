"""Making sure that a tick will be there when one is needed, and knows the gateways."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, AskGateway, Linger, Post, Ring
from collab.decide.snapshot import Snapshot
from collab.decide.teams import Teams
from collab.host.engines import Engine, Gateway
from collab.i18n import Phrase
from collab.model.mail import State

# How old a gateway's answer may be while mail waits.
_SOUND_SECONDS, _SILENT_SECONDS = 15, 3
# A wait shorter than this is not worth a hook in every session.
_BRIEF_SECONDS = 3


def keep(snapshot: Snapshot, teams: Teams, so_far: list[Action]) -> list[Action]:
    actions: list[Action] = [AskGateway(engine) for engine in _to_ask(snapshot, so_far)]
    engines = snapshot.engines.values()
    occasion = " ".join(map(str, sorted(snapshot.engines)))
    occasion += f" {sum(session.is_open for session in snapshot.sessions.values())}"
    if any(role.session.is_open for _team, role in teams.members()) and not any(
        e.answers_doorbell for e in engines
    ):
        # Where FileChanged never fires, a script's mail would wait for a hook that no one causes.
        why = Phrase("no engine has answered the doorbell yet")
        actions += [Ring(why, occasion), Linger(why)]
    if (
        snapshot.tickers == 1
        and len(engines) > 1
        and any(isinstance(a, Linger) and (a.at or 0) > snapshot.now + _BRIEF_SECONDS for a in so_far)
    ):
        actions.append(Ring(Phrase("the clock has no standby"), f"standby {occasion}"))
    queued = [message.id for message in snapshot.mail if message.state is State.QUEUED and not message.quiet]
    if queued and not snapshot.paused and any(engine.barred for engine in engines):
        actions.append(Ring(Phrase("this tick cannot authenticate"), queued[-1]))
    return actions


def _to_ask(snapshot: Snapshot, so_far: list[Action]) -> Iterator[Engine]:
    waiting = any(m.state in (State.QUEUED, State.POSTED) and not m.quiet for m in snapshot.mail)
    # Asking would only slow down a delivery that is going out.
    posting = any(isinstance(action, Post) for action in so_far)
    for engine in snapshot.engines.values():
        limit = _SILENT_SECONDS if engine.gateway is Gateway.SILENT else _SOUND_SECONDS
        stale = waiting and not posting and snapshot.now - engine.probe.at > limit
        if engine.endpoint and not engine.barred and (engine.gateway is Gateway.UNASKED or stale):
            yield engine
