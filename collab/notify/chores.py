"""What the rule for notifications can ask for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from collab import wake
from collab.decide.actions import Chore
from collab.i18n import Phrase
from collab.model.alerts import Filed
from collab.model.notifications import Outcome
from collab.notify.settings import Channel
from collab.places import Places
from collab.store import Store, pushes

if TYPE_CHECKING:
    from collab.act import Actor


class Push(Chore):
    channel: Channel
    items: list[Filed]

    def describe(self) -> Phrase:
        ids = ", ".join(item.alert.id for item in self.items)
        return Phrase("notify {channel} of {ids}", channel=self.channel.name, ids=ids)

    def perform(self, actor: Actor) -> bool:
        # Recorded first, so that a tick that takes over does not send it too.
        self._record(actor, Outcome.TRYING)
        name = f"notify {self.channel.key} {self.items[0].serial}"
        actor.errands.start(name, partial(self._send, actor.places), partial(self._record, actor))
        return True

    def _send(self, places: Places) -> Outcome:
        from collab.notify import sending

        return sending.send(places, self.channel, [item.alert for item in self.items])

    def _record(self, actor: Actor, outcome: Outcome) -> None:
        with actor.db:
            for item in self.items:
                pushes.record(actor.db, item, self.channel.key, outcome, actor.clock())


class Defer(Chore):
    item: Filed

    def describe(self) -> Phrase:
        return Phrase("move {id} to the digest", id=self.item.alert.id)

    def perform(self, actor: Actor) -> bool:
        pushes.move_to_digest(actor.db, self.item, actor.clock())
        return True


def tell_now(places: Places, db: Store) -> None:
    """Call this after a commit. With the app closed no hook starts a tick, so this makes a pass itself."""
    if not wake.summon(places):
        from collab import linger
        from collab.tick import Tick

        linger.once(Tick(places, db, only=lambda action: isinstance(action, Push | Defer)), ring=False)
