from __future__ import annotations

from argparse import Namespace

from collab.caller import Caller
from collab.clock.own import own_tick
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._roles import assign
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.store import open_store
from collab.teamwork.briefs import compose
from collab.views.look import look

SUMMARY = Phrase("Take a role, from inside a session")
EXAMPLES = ("join 测试",)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("role", metavar="ROLE")
    team_argument(parser)


def run(args: Namespace) -> None:
    caller = Caller(args.places, open_store(args.places), args.team)
    if not caller.session:
        raise CollabError(
            _("This is not a session's shell. From outside, use `collabd role set ROLE SESSION`.")
        )
    data, line = assign(args, caller, caller.plan.snapshot.session(caller.session))
    # A dispatched session has only this turn, so its mail must be on its way before the command ends.
    plan = own_tick(args.places, caller.db, deliver=True) or look(args.places, caller.db)
    report(args, data, line, compose(args.places, caller.db, plan, caller.session))
