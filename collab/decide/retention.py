"""When old history is dropped: about once a day, and only while no mail is on the move."""

from __future__ import annotations

from collab.decide.actions import Action
from collab.decide.chores import Prune
from collab.decide.snapshot import Snapshot
from collab.model.mail import Message, State
from collab.spans import DAY

# Mail that has not moved for this long is held, and may be for weeks.
_MOVING_SECONDS = 60


def prune(snapshot: Snapshot) -> list[Action]:
    # abs(): a clock that was once far ahead must not put pruning off until that date.
    due = snapshot.pruned_at is not None and abs(snapshot.now - snapshot.pruned_at) >= DAY
    # A config that cannot be read may ask for a longer time than the default.
    if not due or snapshot.config_unknown or any(_is_moving(snapshot, one) for one in snapshot.mail):
        return []
    return [Prune(snapshot.config.retention.days)]


def _is_moving(snapshot: Snapshot, message: Message) -> bool:
    under_way = message.state in (State.QUEUED, State.POSTED)
    return under_way and snapshot.now - message.changed_at < _MOVING_SECONDS
