from __future__ import annotations

from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._bodies import read_body
from collab.commands._parser import Parser
from collab.commands._sending import conclude, drafts_for, sending_arguments, submit
from collab.decide.brakes import may_wake
from collab.decide.names import find_session, session_address
from collab.decide.snapshot import Session
from collab.errors import CollabError
from collab.folders import contains, folder_key
from collab.host.engines import loopback
from collab.i18n import Phrase, _
from collab.model.titles import fold
from collab.store import open_store

SUMMARY = Phrase("Wake one named session, and wait for proof that it took a turn")
EXAMPLES = ('callback 01a2d664-37c3-7262-b5f4-abb88f6f95be "The build is done." --workdir ~/shop',)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("session", metavar="SESSION", help=_("the session's whole id"))
    sending_arguments(parser, "SESSION ")
    parser.add_argument("--workdir", metavar="DIR", help=_("refuse unless the session works in this folder"))
    parser.add_argument(
        "--endpoint", metavar="URL", help=_("refuse if the session is open at another gateway")
    )
    parser.set_defaults(wait=120)


def run(args: Namespace) -> None:
    endpoint = args.endpoint and loopback(args.endpoint)
    if args.endpoint is not None and not endpoint:
        raise CollabError(
            _(
                "{url} is not a loopback endpoint such as http://127.0.0.1:PORT. Nothing was sent.",
                url=args.endpoint,
            )
        )
    body = read_body(args)
    caller = Caller(args.places, open_store(args.places), args.team, also=args.session)
    session = find_session(caller.plan, args.session)
    if not session or session.id.lower() != fold(args.session):
        raise CollabError(_("No session has the id {id}. `collabd sessions` lists them.", id=args.session))
    _check(session, args.workdir, endpoint)
    if not may_wake(caller.plan.snapshot, caller.plan.teams, session):
        raise CollabError(_("`wake_only` in the config does not list {session}", session=session.label))
    [draft] = drafts_for(args, caller, [session_address(caller.plan, session)], body)
    draft.acp = True
    conclude(args, caller, submit(caller, [draft]))


def _check(session: Session, workdir: str | None, endpoint: str | None) -> None:
    if workdir and not contains(folder_key(session.cwd), folder_key(workdir)):
        raise CollabError(
            _(
                "That session works in {cwd}, not in {workdir}. Nothing was sent.",
                cwd=session.cwd,
                workdir=workdir,
            )
        )
    actual = session.engine and session.engine.endpoint
    if endpoint and actual and endpoint != actual:
        raise CollabError(
            _("That session is open at {actual}. Nothing was sent; leave --endpoint out.", actual=actual)
        )
