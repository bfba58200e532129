from __future__ import annotations

from argparse import Namespace

from collab.commands import always
from collab.commands._messages import find_message, state_line
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._tables import table
from collab.commands._times import moment
from collab.i18n import Phrase, _
from collab.model.mail import State
from collab.store import messages, read_store

SUMMARY = Phrase("Show what became of a message, step by step")
EXAMPLES = ("trace m-1a2b3c4d",)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_("the message's id"))


def run(args: Namespace) -> None:
    db = read_store(args.places)
    message = find_message(db, args.id)
    events, answer = messages.events(db, message), messages.answer_to(db, message.id)
    text = answer and messages.body(db, answer)
    data = {
        "id": message.id,
        "state": message.state,
        "reason": message.reason,
        "to": message.to.name or None,
        "from": message.sender.label,
        "session": message.session if message.state is not State.QUEUED else None,
        "answer": text,
        "events": [event._asdict() for event in events],
    }
    rows = [
        (
            moment(event.at),
            event.state.phrase.local(),
            event.session or "",
            event.detail.local() if event.detail else event.route or "",
        )
        for event in events
    ]
    report(
        args,
        data,
        state_line(message, message.reason),
        *table(rows, "  "),
        *([_("Answer:"), text] if text else []),
    )
