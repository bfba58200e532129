from __future__ import annotations

from argparse import Namespace

from collab import registry, wake
from collab.caller import Caller
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._roles import assign
from collab.decide.names import find_session
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.titles import role_name
from collab.store import open_store

SUMMARY = Phrase("Register a session in a role, for when no title claims it")
EXAMPLES = ("role set main 01a2d664-37c3-7262-b5f4-abb88f6f95be", "role unset 测试")
bus_only = always


def arguments(parser: Parser) -> None:
    verbs = parser.add_subparsers(dest="action", required=True)
    set_, unset = (
        verbs.add_parser("set", help=_("register a session")),
        verbs.add_parser("unset", help=_("drop a registration")),
    )
    for verb in (set_, unset):
        verb.add_argument("role", metavar="ROLE")
        team_argument(verb)
    set_.add_argument("session", metavar="SESSION")


def run(args: Namespace) -> None:
    caller = Caller(args.places, open_store(args.places), args.team, also=getattr(args, "session", None))
    if args.action == "unset":
        _unset(args, caller)
    elif session := find_session(caller.plan, args.session):
        report(args, *assign(args, caller, session))
    else:
        raise CollabError(_("No session has the id {id}. `collabd sessions` lists them.", id=args.session))


def _unset(args: Namespace, caller: Caller) -> None:
    team, name = caller.team, role_name(args.role)
    with registry.editing(caller.places, caller.db, team.name, team.workspace) as roles:
        if not roles.pop(name, None):
            raise CollabError(_("No session is registered as {role} of {team}.", role=name, team=team.name))
    wake.summon(caller.places)
    report(
        args,
        {"team": team.name, "role": name, "session": None},
        _("{role} is no longer registered.", role=name),
    )
