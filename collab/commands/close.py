from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.caller import Caller
from collab.commands import always
from collab.commands._messages import find_message
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import MAIN, Kind, Origin, State
from collab.store import messages, open_store

SUMMARY = Phrase("Close a question of yours that needs no more answer")
EXAMPLES = ("close m-1a2b3c4d",)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_("the message's id"))


def run(args: Namespace) -> None:
    db = open_store(args.places)
    closer = Caller(args.places, db).sender
    with db:
        question = find_message(db, args.id)
        if question.kind is not Kind.QUESTION:
            raise CollabError(_("{id} is not a question.", id=question.id))
        asker = closer.address() == question.sender.address() or closer.session == question.sender.session
        if closer.origin is Origin.AGENT and not asker and closer.role != MAIN:
            raise CollabError(
                _("Only its asker or main may close {id}. Answer it with `collabd reply`.", id=question.id)
            )
        state = question.state if question.state in (State.HANDLED, State.ANSWERED) else State.DEAD
        if question.open:
            messages.update(db, question, time.time(), state, Phrase("the question was closed"), open=False)
    wake.summon(args.places)
    report(args, {"id": question.id, "state": state}, _("{id} is closed.", id=question.id))
