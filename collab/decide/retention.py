"""When old history is dropped: about once a day, and only while no mail is on the move."""

from __future__ import annotations

from typing import TYPE_CHECKING

from collab.actions import Action, Chore
from collab.i18n import Phrase
from collab.mail import Message, State
from collab.snapshot import Snapshot
from collab.store import retention

if TYPE_CHECKING:
    from collab.act import Actor

_DAY = 86400
# Mail that has not moved for this long is held, and may be for weeks.
_MOVING_SECONDS = 60


class Prune(Chore):
    """One batch. It is asked for again in later passes until nothing old is left."""

    days: int

    def describe(self) -> Phrase:
        return Phrase("drop finished history that is more than {days} days old", days=self.days)

    def perform(self, actor: Actor) -> bool:
        now = actor.clock()
        retention.prune_batch(actor.db, now - self.days * _DAY, now)
        return False


def prune(snapshot: Snapshot) -> list[Action]:
    # abs(): a clock that was once far ahead must not put pruning off until that date.
    due = snapshot.pruned_at is not None and abs(snapshot.now - snapshot.pruned_at) >= _DAY
    # A config that cannot be read may ask for a longer time than the default.
    if not due or snapshot.config_unknown or any(_is_moving(snapshot, one) for one in snapshot.mail):
        return []
    return [Prune(snapshot.config.retention.days)]


def _is_moving(snapshot: Snapshot, message: Message) -> bool:
    under_way = message.state in (State.QUEUED, State.POSTED)
    return under_way and snapshot.now - message.changed_at < _MOVING_SECONDS
