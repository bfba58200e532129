from __future__ import annotations

from argparse import Namespace

from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._teams import session_data, session_lines
from collab.host import transcripts
from collab.i18n import Phrase, _
from collab.store import read_store
from collab.views.look import look

SUMMARY = Phrase("List the sessions that are open or have a role")
EXAMPLES = ("sessions", "sessions --all --json")
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("--all", action="store_true", help=_("also closed sessions with no role"))


def run(args: Namespace) -> None:
    also = transcripts.find_all(args.places.home).keys() if args.all else ()
    plan = look(args.places, read_store(args.places), also=also)
    sessions = sorted(
        plan.snapshot.sessions.values(), key=lambda session: (not session.is_open, -session.written_at)
    )
    report(args, [session_data(plan, session) for session in sessions], *session_lines(plan, sessions))
