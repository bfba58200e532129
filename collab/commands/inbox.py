from __future__ import annotations

import time
from argparse import Namespace

from collab.commands import always
from collab.commands._items import item_data, item_lines
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.store import alerts, open_store, read_store
from collab.views.inbox import open_items
from collab.views.look import look

SUMMARY = Phrase("List what needs the person")
EXAMPLES = ("inbox", "inbox --dismiss a-1a2b3c4d", "inbox --dismiss all")
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument(
        "--dismiss", nargs="+", metavar="ID", default=[], help=_("take items, or `all`, off the list")
    )


def run(args: Namespace) -> None:
    db = (open_store if args.dismiss else read_store)(args.places)
    plan = look(args.places, db)
    items = {item.alert.id: item for item in open_items(args.places, plan)}
    chosen = set(items if args.dismiss == ["all"] else args.dismiss)
    if unknown := chosen - items.keys():
        raise CollabError(_("The inbox has no item {id}. Nothing was dismissed.", id=min(unknown)))
    for key in chosen:
        alerts.dismiss(db, items.pop(key).alert, time.time())
    lines = item_lines(list(items.values()), plan.snapshot.now) or [_("Nothing needs you.")]
    report(args, [item_data(item) for item in items.values()], *lines)
