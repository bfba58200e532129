from __future__ import annotations

import time
from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._bodies import body_arguments, read_body
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import FORMER_MAIN, MAIN
from collab.store import notes, open_store

SUMMARY = Phrase("Leave notes for the next main; they replace earlier ones")
EXAMPLES = ('handover "Payments wait for the sandbox key. Do not merge t4 yet."',)
bus_only = always
_MAX_CHARS = 50_000


def arguments(parser: Parser) -> None:
    body_arguments(parser)
    team_argument(parser)


def run(args: Namespace) -> None:
    text = read_body(args).strip()
    caller = Caller(args.places, open_store(args.places), args.team)
    if len(text) > _MAX_CHARS:
        raise CollabError(
            _("The notes are over {count} characters. Put them in a file and name it.", count=_MAX_CHARS)
        )
    if caller.session and caller.sender.role != MAIN and not caller.sender.name.startswith(FORMER_MAIN):
        raise CollabError(_("Only main may do that."))
    notes.save(caller.db, caller.team_key, caller.session, text, time.time())
    line = _(
        "The notes are kept. To start the successor,"
        " run `collabd dispatch main` or title a new session [主控]."
    )
    report(args, {"characters": len(text)}, line)
