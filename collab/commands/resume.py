from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.commands import always
from collab.commands._output import report
from collab.i18n import Phrase, _
from collab.store import facts, open_store
from collab.store.facts import Fact

SUMMARY = Phrase("End a pause, and release mail that a brake holds")
EXAMPLES = ("resume",)
bus_only = always


def run(args: Namespace) -> None:
    facts.put(open_store(args.places), Fact.RELEASED_AT, time.time())
    wake.set_paused(args.places, False)
    wake.summon(args.places)
    report(args, {"paused": False}, _("collabd is running, and its brakes are released."))
