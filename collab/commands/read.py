from __future__ import annotations

from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._messages import show_messages
from collab.commands._parser import Parser, team_argument
from collab.i18n import Phrase, _
from collab.model.mail import MAIN, Kind
from collab.model.titles import short_name
from collab.store import messages, read_store

SUMMARY = Phrase("Read a role's recent mail, a thread or the open questions; nothing is consumed")
EXAMPLES = ("read", "read 后端 --last 3", "read --thread release", "read --questions")
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument(
        "role", nargs="?", metavar="ROLE", help=_("whose mail; by default this session's, or main's")
    )
    parser.add_argument("--last", type=int, default=10, metavar="N", help=_("how many messages (10)"))
    parser.add_argument("--thread", metavar="NAME", help=_("a thread's name, or the id of its first message"))
    parser.add_argument("--questions", action="store_true", help=_("the team's open questions"))
    team_argument(parser)


def run(args: Namespace) -> None:
    db, last = read_store(args.places), max(1, min(args.last, 10_000))
    caller = Caller(args.places, db, args.team)
    if args.thread:
        found = [
            message for message in messages.in_thread(db, args.thread) if message.to.team == caller.team_key
        ]
    elif args.questions:
        found = [
            m for m in messages.open_messages(db) if m.kind is Kind.QUESTION and m.to.team == caller.team_key
        ]
    else:
        role = caller.role(args.role) if args.role else caller.sender.role if caller.session else MAIN
        roles = [role, short_name(role)] if role else []
        found = messages.latest_to(db, caller.team_key, roles, None if args.role else caller.session, last)
    show_messages(args, db, found if args.questions else found[-last:])
