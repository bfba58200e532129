from __future__ import annotations

import time
from argparse import Namespace

from collab import outbox, wake
from collab.commands import always
from collab.commands._messages import find_message
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import Draft, Message, State
from collab.store import Store, messages, open_store

SUMMARY = Phrase("Send a dead or failed message anew, to whoever holds its role now")
EXAMPLES = ("retry m-1a2b3c4d",)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_("the message's id"))


def run(args: Namespace) -> None:
    db, now = open_store(args.places), time.time()
    with db:
        old = find_message(db, args.id)
        if not old.open or old.state not in (State.DEAD, State.FAILED, State.SEEN):
            raise CollabError(_("{id} is {state}, and needs no retry.", id=old.id, state=old.state.phrase))
        # Under a new id, since the old one may be in a transcript already.
        new = outbox.accept(db, _copy(db, old, now), now)
        messages.update(db, old, now, State.DEAD, Phrase("it was sent anew as {id}", id=new), open=False)
    wake.summon(args.places)
    report(args, {"id": new, "state": State.QUEUED}, _("{old} is queued anew as {new}.", old=old.id, new=new))


def _copy(db: Store, old: Message, now: float) -> Draft:
    body = messages.body(db, old)
    return Draft(
        old.to,
        body,
        old.sender,
        kind=old.kind,
        urgent=old.urgent,
        acp=old.acp,
        due_at=old.due_at and now + old.due_at - old.created_at,
        thread=old.thread,
        reply_to=old.reply_to,
    )
