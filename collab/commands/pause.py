from __future__ import annotations

from argparse import Namespace

from collab import tickers, wake
from collab.commands import always
from collab.commands._output import report
from collab.i18n import Phrase, _
from collab.routes import turn_end
from collab.store import open_store

SUMMARY = Phrase("Stop all delivery and every process of collabd; mail is kept")
EXAMPLES = ("pause",)
bus_only = always


def run(args: Namespace) -> None:
    open_store(args.places).close()
    wake.set_paused(args.places, True)
    tickers.retire(args.places)
    turn_end.expect(args.places, ())
    report(args, {"paused": True}, _("collabd is paused and mail is kept. `collabd resume` releases it."))
