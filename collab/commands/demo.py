from __future__ import annotations

import contextlib
import signal
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from collab.commands._output import complain, say, say_json
from collab.commands._parser import Parser
from collab.commands._tables import clip
from collab.errors import CollabError
from collab.i18n import Phrase, _

SUMMARY = Phrase("Watch a team work, on real engines with a scripted model; needs no account")
EXAMPLES = ("demo", "demo --short --keep demo-run")


def arguments(parser: Parser) -> None:
    parser.add_argument("--short", action="store_true", help=_("stop after the first handover"))
    parser.add_argument("--keep", type=Path, metavar="DIR", help=_("work in this new folder, and leave it"))
    parser.add_argument(
        "--engine",
        choices=("2.147.0", "2.163.0", "workbuddy"),
        default="2.163.0",
        help=_("fetched on first use"),
    )


def run(args: Namespace) -> None:
    from collab.demo.story import Story
    from collab.stage import Stage

    def tell(at: float, line: str) -> None:
        if args.json:
            say_json({"at": at, "text": line})
        else:
            say(f"{time.strftime('%H:%M:%S', time.localtime(at))}  {clip(line, 150)}")

    if args.keep and args.keep.exists() and any(args.keep.iterdir()):
        raise CollabError(_("{folder} is not empty.", folder=args.keep))
    with contextlib.ExitStack() as cleanup:
        # So that the engines are ended on SIGTERM as they are on Ctrl+C.
        cleanup.callback(
            signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, lambda *_args: sys.exit(143))
        )
        root = args.keep or Path(
            cleanup.enter_context(tempfile.TemporaryDirectory(prefix="collabd-", ignore_cleanup_errors=True))
        )
        if sys.stderr.isatty():
            complain(_("Starting engine {name}. The first run downloads it.", name=args.engine))
        story = Story(cleanup.enter_context(Stage(root, args.engine)), tell)
        try:
            main, worker = story.relay()
            if not args.short:
                story.night(main, worker)
        except TimeoutError:
            raise CollabError(
                _("The demo has stalled. Run it with --keep DIR, and look at the logs there.")
            ) from None
