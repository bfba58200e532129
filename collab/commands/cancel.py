from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.commands import always
from collab.commands._messages import find_message
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.decide.recovery import dead_notice
from collab.errors import CollabError
from collab.host.environment import own_session
from collab.i18n import Phrase, _
from collab.model.mail import State
from collab.store import messages, open_store

SUMMARY = Phrase("Drop mail that has not been acted on")
EXAMPLES = ("cancel m-1a2b3c4d",)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help=_("the message's id"))


def run(args: Namespace) -> None:
    db, now, lines, rows = open_store(args.places), time.time(), [], []
    with db:
        for typed in dict.fromkeys(args.ids):
            message = find_message(db, typed)
            if not message.open or message.state is State.HANDLED:
                raise CollabError(
                    _(
                        "{id} is {state}, and cannot be cancelled. Nothing was changed.",
                        id=message.id,
                        state=message.state.phrase,
                    )
                )
            why = Phrase("it was cancelled")
            messages.update(db, message, now, State.DEAD, why, open=False)
            if message.sender.session != own_session() and (notice := dead_notice(message, why, now)):
                messages.add_once(db, notice.draft, now)
            rows.append({"id": message.id, "state": State.DEAD})
            posted = message.state not in (State.QUEUED, State.DEAD)
            lines.append(
                _("{id} is cancelled, but its session may already have the text.", id=message.id)
                if posted
                else _("{id} is cancelled.", id=message.id)
            )
    wake.summon(args.places)
    report(args, rows, *lines)
