"""What the rules about dispatches ask to have done."""

from __future__ import annotations

from typing import TYPE_CHECKING

from collab.decide.actions import Chore
from collab.decide.snapshot import Session
from collab.i18n import Phrase
from collab.model.mail import Draft
from collab.model.roles import Dispatch
from collab.store import dispatches, messages

if TYPE_CHECKING:
    from collab.act import Actor


class Welcome(Chore):
    """The session that a dispatch asked for has come."""

    dispatch: Dispatch
    session: Session
    brief: Draft

    def describe(self) -> Phrase:
        return Phrase("brief {session}, which was dispatched", session=self.session.label)

    def perform(self, actor: Actor) -> bool:
        with actor.db:
            if dispatches.fulfil(actor.db, self.dispatch, self.session.id):
                messages.add_once(actor.db, self.brief, actor.clock())
        return True
