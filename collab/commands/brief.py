from __future__ import annotations

from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import MAIN
from collab.store import read_store
from collab.teamwork.briefs import compose

SUMMARY = Phrase("Show a role's instructions and all its open work")
EXAMPLES = ("brief", "brief main")
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("role", nargs="?", metavar="ROLE", help=_("by default this session's, or main"))
    team_argument(parser)


def run(args: Namespace) -> None:
    caller = Caller(args.places, read_store(args.places), args.team)
    session = caller.session
    if args.role or not session:
        holder = caller.team.role(caller.role(args.role or MAIN))
        session = holder.session.id if holder else ""
    text = compose(args.places, caller.db, caller.plan, session, whole=True)
    if not text:
        raise CollabError(_("No session holds that role, or this session has none. See `collabd status`."))
    report(args, {"session": session, "brief": text}, text)
