from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.caller import Caller
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._spans import parse_span
from collab.commands._tables import table
from collab.commands._verdicts import approval_data
from collab.commands._words import blank_password, text_of
from collab.host import last_turn
from collab.i18n import Phrase, _
from collab.model.jobs import Run
from collab.schedule import consent
from collab.spans import DAY
from collab.store import approvals, open_store, read_store, runs

SUMMARY = Phrase("Ask the user to approve one action, and use the approval")
EXAMPLES = ('approval ask "Drop the table orders_old"', "approval use p-1a2b3c4d", "approval list")
bus_only = always
# The person must be able to read all of it in a notification.
_action = text_of(300, one_line=True)


def arguments(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="step", metavar="ACTION", prog=parser.prog)
    ask = actions.add_parser("ask", help=_("ask, then end your turn: the verdict comes as mail"))
    ask.add_argument("action", type=_action, metavar="TEXT", help=_("exactly what would be done"))
    ask.add_argument(
        "--expires", type=parse_span, default=DAY, metavar="SPAN", help=_("it is a no after this (1d)")
    )
    use = actions.add_parser("use", help=_("succeeds once, and only if it was approved"))
    use.add_argument("id", metavar="ID", help=_("the approval's id"))
    use.add_argument("action", nargs="?", type=_action, metavar="TEXT", help=_("must be what was asked"))
    actions.add_parser("list", help=_("list those that wait, and the last week's"))


def run(args: Namespace) -> None:
    blank_password(args, "action")
    {"ask": _ask, "use": _use}.get(args.step, _list)(args)


def _ask(args: Namespace) -> None:
    caller, now = Caller(args.places, open_store(args.places)), time.time()
    sender = caller.sender
    approval = consent.ask(
        caller.db, sender, sender.team or "", args.action, _current_run(caller), now, args.expires
    )
    if caller.session:
        wake.summon(args.places)
        text = _(
            "Approval {id} waits for the user. End your turn; the verdict comes as mail.", id=approval.id
        )
    else:
        from collab.clock.own import tell_now

        tell_now(args.places, caller.db)
        text = _(
            "Approval {id} waits for the user. `collabd approval use {id}` succeeds once it is given.",
            id=approval.id,
        )
    report(args, approval_data(approval, now), text)


def _current_run(caller: Caller) -> Run | None:
    """The run whose message this turn was given."""
    if not caller.session:
        return None
    return runs.behind(caller.db, last_turn.mail_in_turn(caller.places.home, caller.session))


def _use(args: Namespace) -> None:
    caller, now = Caller(args.places, open_store(args.places)), time.time()
    approval = consent.use(caller.db, args.id, caller.sender, args.action, now)
    report(
        args,
        approval_data(approval, now),
        _("Go ahead, once, with only this: {action}", action=approval.action),
    )


def _list(args: Namespace) -> None:
    now = time.time()
    listed = approvals.since(read_store(args.places), now - 7 * DAY)
    rows = [[one.id, one.state_at(now).phrase.local(), one.asker, one.action] for one in listed]
    report(
        args, [approval_data(one, now) for one in listed], *(table(rows) or [_("There are no approvals.")])
    )
