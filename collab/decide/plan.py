"""Every rule, in the order in which its actions are carried out."""

from __future__ import annotations

from msgspec import Struct

from collab.actions import Action, Linger, Move
from collab.alerts import Alert
from collab.decide import clock, delivery, notices, proof, recovery, schedule, size, stalls, succession
from collab.decide.teams import Teams
from collab.i18n import Phrase
from collab.snapshot import Snapshot


class Plan(Struct):
    snapshot: Snapshot
    teams: Teams
    actions: list[Action]

    @property
    def owed(self) -> list[Linger]:
        return [action for action in self.actions if isinstance(action, Linger)]

    @property
    def alerts(self) -> list[Alert]:
        return list({action.id: action for action in self.actions if isinstance(action, Alert)}.values())


def decide(snapshot: Snapshot) -> Plan:
    teams = Teams(snapshot)
    actions: list[Action] = [*succession.cross_check(snapshot, teams), *proof.settle(snapshot)]
    moving = {action.message.id for action in actions if isinstance(action, Move)}
    unmoved = [message for message in snapshot.mail if message.id not in moving]
    actions += delivery.deliver(snapshot, teams, unmoved)
    actions += recovery.recover(snapshot, unmoved)
    actions += size.watch(snapshot, teams)
    actions += stalls.expose(snapshot, teams)
    actions += schedule.run(snapshot, teams)
    actions += notices.push(snapshot, [action for action in actions if isinstance(action, Alert)])
    actions += clock.keep(snapshot, teams, actions)
    if snapshot.paused:
        text = Phrase("collabd is paused and mail is kept. `collabd resume` releases it.")
        actions = [action for action in actions if not isinstance(action, Linger)]
        actions.append(Alert(kind="paused", cause="", text=text))
    return Plan(snapshot, teams, actions)
