"""Carrying out chores. What few ticks need is imported when it is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from collab.decide.actions import Chore
from collab.decide.chores import Clear, Defer, Expire, JobChore, Notify, Prune, Welcome
from collab.model.approvals import ApprovalState
from collab.model.notifications import NotificationState
from collab.schedule import consent
from collab.spans import DAY
from collab.store import alerts, dispatches, messages, notifications, retention

if TYPE_CHECKING:
    from collab.act import Actor


def perform(actor: Actor, chore: Chore) -> bool:
    """True if another pass may have more to do."""
    db, now = actor.db, actor.now()
    match chore:
        case Welcome(dispatch, session, brief):
            with db:
                if dispatches.fulfil(db, dispatch, session.id):
                    messages.add_once(db, brief, now)
        case Notify():
            _notify(actor, chore)
        case Defer(item):
            notifications.move_to_digest(db, item, now)
        case Clear(kind, cause):
            alerts.clear(db, kind, cause, now)
        case Expire(approval):
            consent.settle(db, approval, ApprovalState.EXPIRED, now)
        case Prune(days):
            retention.prune_batch(db, now - days * DAY, now)
        case JobChore():
            from collab.act import jobs

            jobs.perform(actor, chore)
    return not isinstance(chore, Prune)


def _notify(actor: Actor, chore: Notify) -> None:
    def send() -> NotificationState:
        from collab.notify import sending

        return sending.send(actor.places, chore.channel, [item.alert for item in chore.items])

    def record(outcome: NotificationState) -> None:
        with actor.db:
            for item in chore.items:
                notifications.record(actor.db, item, chore.channel.key, outcome, actor.now())

    # Recorded first, so that a tick that takes over does not send it too.
    record(NotificationState.TRYING)
    actor.errands.start(f"notify {chore.channel.key} {chore.items[0].serial}", send, record)
