from __future__ import annotations

from argparse import Namespace

from collab.commands import always
from collab.commands._messages import find_message, show_messages
from collab.commands._parser import Parser
from collab.i18n import Phrase, _
from collab.store import messages, read_store

SUMMARY = Phrase("Show a whole message, or its thread")
EXAMPLES = ("show m-1a2b3c4d", "show m-1a2b3c4d --thread")
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_("the message's id"))
    parser.add_argument("--thread", action="store_true", help=_("also the other messages of its thread"))


def run(args: Namespace) -> None:
    db = read_store(args.places)
    message = find_message(db, args.id)
    show_messages(args, db, messages.in_thread(db, message.thread or message.id) if args.thread else message)
