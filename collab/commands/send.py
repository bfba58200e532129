from __future__ import annotations

from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._bodies import read_body
from collab.commands._parser import Parser
from collab.commands._sending import conclude, drafts_for, sending_arguments, submit
from collab.i18n import Phrase, _
from collab.store import open_store

SUMMARY = Phrase("Send a message to a role or a session")
EXAMPLES = (
    'send main "The tests pass."',
    "send 后端 --file brief.md --key brief-1 --wait",
    'send all "Rebase now."',
)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("to", metavar="TO", help=_("main, a worker, all, or a session id"))
    sending_arguments(parser)


def run(args: Namespace) -> None:
    body = read_body(args)
    caller = Caller(args.places, open_store(args.places), args.team, also=args.to)
    conclude(args, caller, submit(caller, drafts_for(args, caller, caller.recipients(args.to), body)))
