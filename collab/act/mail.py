"""Moving, holding and adding messages."""

from __future__ import annotations

from collab.decide.actions import Action, Enqueue, Hold, Move
from collab.model.mail import TRANSITIONS, State
from collab.store import Store, messages


def update(db: Store, actions: list[Action], now: float) -> bool:
    """All in one transaction. True if more than a reason has changed."""
    changes = [action for action in actions if _changes_mail(db, action)]
    if not changes:
        return False
    with db:
        for action in changes:
            match action:
                case Move():
                    _move(db, action, now)
                case Hold(message, reason, columns):
                    messages.update(db, message, now, message.state, reason, **columns)
                case Enqueue(draft):
                    messages.add_once(db, draft, now)
    return any(not isinstance(action, Hold) or action.changes for action in changes)


def is_news(db: Store, action: Action) -> bool:
    return not (isinstance(action, Enqueue) and messages.with_key(db, action.draft))


def _changes_mail(db: Store, action: Action) -> bool:
    if isinstance(action, Hold):
        return bool(action.changes) or action.reason != action.message.reason
    return isinstance(action, Move | Enqueue) and is_news(db, action)


def _move(db: Store, move: Move, now: float) -> None:
    message = move.message
    if move.state not in TRANSITIONS[message.state]:
        # It was seen and acted on between two passes.
        if not messages.update(db, message, now, State.SEEN):
            return
        [message] = messages.reread(db, [message])
    messages.update(db, message, now, move.state, move.reason, **move.changes)
