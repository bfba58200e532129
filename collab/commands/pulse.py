from __future__ import annotations

from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._parser import Parser, team_argument
from collab.commands._spans import parse_span
from collab.commands._words import blank_password, one_recipient, text_of
from collab.errors import UsageError
from collab.i18n import Phrase, _
from collab.model.mail import MAIN, PROMPT_CHARS, Address, Draft, Origin, Sender
from collab.schedule.pulses import Pulse
from collab.store import open_store

SUMMARY = Phrase("Run in the background: exit once, and so wake this session, after a time")
EXAMPLES = ("pulse", 'pulse 10m --note "See whether the deploy has finished."')
bus_only = always


def arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("seconds", nargs="?", type=parse_span, default=300, metavar="SECONDS", help=_("or such as 10m (300)"))
    add(
        "--note",
        "--text",
        type=text_of(PROMPT_CHARS),
        metavar="TEXT",
        help=_("mail to deliver when it ends"),
    )
    add("--to", metavar="ROLE", help=_("who gets the note, if not this session"))
    team_argument(parser)


def run(args: Namespace) -> None:
    blank_password(args, "note")
    if args.to and not args.note:
        raise UsageError(_("A pulse wakes its own session. --to is for its --note."))
    caller = Caller(args.places, open_store(args.places), args.team, also=args.to)
    note = _note(args, caller) if args.note else None
    team = caller.sender.team or (note.to.team if note else "")
    Pulse(args.places, caller.db, team, caller.session).beat(args.seconds, note)


def _note(args: Namespace, caller: Caller) -> Draft:
    sender = Sender(Origin.TIMER, "pulse", None, None, None)
    if args.to or not caller.session:
        return Draft(one_recipient(caller, args.to or MAIN), args.note, sender)
    # Urgent, so that it can join the turn that the pulse's exit starts.
    return Draft(Address(caller.sender.team or "", None, caller.session), args.note, sender, urgent=True)
