from __future__ import annotations

import time
from argparse import Namespace
from typing import TYPE_CHECKING

from collab import wake
from collab.commands._output import report, say
from collab.commands._parser import Parser
from collab.commands._words import count
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.store import facts, open_store
from collab.store.facts import Fact

if TYPE_CHECKING:
    from collab.tick import Tick

SUMMARY = Phrase("Keep the clock in the foreground, as a service")
EXAMPLES = ("serve", "serve --max-ticks 1")
# For a look or a notification that is under way. One that takes longer is tried again by a later tick.
_LAST_ERRANDS_SECONDS = 10


def arguments(parser: Parser) -> None:
    parser.add_argument("--max-ticks", type=count, metavar="N", help=_("exit after this many ticks"))


def run(args: Namespace) -> None:
    from collab.clock.linger import Keeper

    places, db = args.places, open_store(args.places)
    if wake.is_paused(places):
        raise CollabError(_("collabd is paused and mail is kept. `collabd resume` releases it."))
    if not (args.json or args.max_ticks):
        say(_("Keeping the clock for {home}. Ctrl+C ends it.", home=places.home))
    made = _Count()
    Keeper(places, db, None, time.time()).keep(args.max_ticks, made.add)
    if made.tick:
        _finish(made.tick)
        if facts.get(db, Fact.SETTLED) != wake.stamp(places):
            wake.summon(places)
    report(args, {"ticks": made.ticks})


class _Count:
    tick: Tick | None = None
    ticks = 0

    def add(self, tick: Tick) -> None:
        self.tick, self.ticks = tick, self.ticks + 1


def _finish(tick: Tick) -> None:
    errands, deadline = tick.actor.errands, time.monotonic() + _LAST_ERRANDS_SECONDS
    while errands and (left := deadline - time.monotonic()) > 0:
        errands.wait_for_any(left)
        errands.settle()
