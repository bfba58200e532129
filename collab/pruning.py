"""Dropping old history."""

from __future__ import annotations

from typing import TYPE_CHECKING

from collab.decide.actions import Chore
from collab.i18n import Phrase
from collab.spans import DAY
from collab.store import retention

if TYPE_CHECKING:
    from collab.act import Actor


class Prune(Chore):
    """One batch. It is asked for again in later passes until nothing old is left."""

    days: int

    def describe(self) -> Phrase:
        return Phrase("drop finished history that is more than {days} days old", days=self.days)

    def perform(self, actor: Actor) -> bool:
        now = actor.clock()
        retention.prune_batch(actor.db, now - self.days * DAY, now)
        return False
