"""Every rule, in the order in which its actions are carried out."""

from __future__ import annotations

from msgspec import Struct

from collab.decide import (
    clock,
    delivery,
    handover,
    notifications,
    own_mail,
    proof,
    questions,
    recovery,
    retention,
    schedule,
    size,
    stalls,
    succession,
    tasks,
    waiters,
)
from collab.decide.actions import Action, Linger, Move
from collab.decide.snapshot import Snapshot
from collab.decide.teams import Teams
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import Message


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
    actions += questions.follow_up(snapshot, teams, _unmoved(snapshot, actions))
    actions += handover.tend(snapshot, teams, _unmoved(snapshot, actions))
    actions += tasks.keep_moving(snapshot, teams)
    actions += waiters.remind(snapshot, teams)
    actions += list(own_mail.outdated(snapshot, _unmoved(snapshot, actions), actions))
    actions += recovery.recover(snapshot, _unmoved(snapshot, actions))
    actions += delivery.deliver(snapshot, teams, _unmoved(snapshot, actions))
    actions += size.watch(snapshot, teams)
    actions += stalls.expose(snapshot, teams)
    actions += schedule.run(snapshot, teams)
    actions += notifications.notify(snapshot, [action for action in actions if isinstance(action, Alert)])
    actions += retention.prune(snapshot)
    actions += clock.keep(snapshot, teams, actions)
    if snapshot.paused:
        text = Phrase("collabd is paused and mail is kept. `collabd resume` releases it.")
        actions = [action for action in actions if not isinstance(action, Linger)]
        actions.append(Alert(kind="paused", cause="", text=text))
    return Plan(snapshot, teams, actions)


def _unmoved(snapshot: Snapshot, actions: list[Action]) -> list[Message]:
    """A message makes one move in a pass."""
    moving = {action.message.id for action in actions if isinstance(action, Move)}
    return [message for message in snapshot.mail if message.id not in moving]
