from __future__ import annotations

import os
import sys
from argparse import Namespace
from pathlib import Path

from collab import beacons
from collab.board import page, refresh
from collab.board.refresh import Header, Mode
from collab.commands._output import report
from collab.commands._output_file import open_chosen
from collab.commands._parser import Parser
from collab.i18n import Phrase, _
from collab.store import open_store, read_store
from collab.views.inbox import open_items
from collab.views.look import look

SUMMARY = Phrase("Open the board: the digest, the timeline and the tasks on one page")
EXAMPLES = ("board", "board --out night.html", "board --json")


def arguments(parser: Parser) -> None:
    parser.add_argument("--out", metavar="FILE", help=_("write a copy to this file, and open no browser"))


def bus_only(args: Namespace) -> bool:
    """Without --json it starts a browser."""
    return args.out is None and bool(args.json)


def run(args: Namespace) -> None:
    path = Path(_write_board(args) if args.out is None else _write_copy(args))
    report(args, {"file": path, "url": path.as_uri()}, _("The board is at {url}", url=path.as_uri()))
    if args.out is None and not args.json and _has_display():
        import webbrowser

        webbrowser.open(path.as_uri())


def _write_board(args: Namespace) -> str:
    places = args.places
    db = open_store(places)
    plan = look(places, db)
    lingering = beacons.of_tick(places).is_lit()
    mode = Mode.LIVE if lingering else Mode.UNATTENDED if plan.owed else Mode.RESTING
    # Another spare than the tick's, which may be writing too.
    refresh.write(places, db, plan, open_items(places, plan), mode, spare="asked")
    return str(places.board)


def _write_copy(args: Namespace) -> str:
    db = read_store(args.places)
    plan = look(args.places, db)
    with open_chosen(args.places, args.out) as file:
        file.writelines(page.render(db, plan, open_items(args.places, plan), Mode.COPY, Header()))
    return file.name


def _has_display() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
