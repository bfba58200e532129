from __future__ import annotations

import time
from argparse import Namespace

from collab import tickers, wake
from collab.commands._output import report, say
from collab.commands._parser import Parser
from collab.commands._words import count
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.store import open_store

SUMMARY = Phrase("Keep the clock in the foreground, as a service")
EXAMPLES = ("serve", "serve --max-ticks 1")


def arguments(parser: Parser) -> None:
    parser.add_argument("--max-ticks", type=count, metavar="N", help=_("exit after this many ticks"))


def run(args: Namespace) -> None:
    from collab.clock.linger import Keeper

    places, db = args.places, open_store(args.places)
    if wake.is_paused(places):
        raise CollabError(_("collabd is paused and mail is kept. `collabd resume` releases it."))
    if not (args.json or args.max_ticks):
        say(_("Keeping the clock for {home}. Ctrl+C ends it.", home=places.home))
    ticks = Keeper(places, db, None, time.time()).keep(args.max_ticks)
    if ticks and not tickers.is_settled(places, db):
        wake.summon(places)
    report(args, {"ticks": ticks})
