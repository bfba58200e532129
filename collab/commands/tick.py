from __future__ import annotations

from argparse import SUPPRESS, Namespace

from collab.cli import Parser
from collab.commands._output import say_json
from collab.host.hooks import Event, read_hook
from collab.i18n import Phrase, _
from collab.store import open_store

SUMMARY = Phrase("Find who holds each role, deliver what waits, and check that it was acted on")
EXAMPLES = ("--tick --dry-run", "--tick --json")


def arguments(parser: Parser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help=_("say what would be done and why, and change nothing")
    )
    parser.add_argument("--hook", type=Event, help=SUPPRESS)
    parser.add_argument("--engine", type=int, help=SUPPRESS)
    parser.add_argument("--answer", action="store_true", help=SUPPRESS)


def bus_only(args: Namespace) -> bool:
    return bool(args.dry_run and not args.hook)


def run(args: Namespace) -> None:
    if args.hook:
        _as_hook(args)
    else:
        from collab.commands._plans import run_by_hand

        run_by_hand(args)


def _as_hook(args: Namespace) -> None:
    """No one sees a hook's errors, and its exit code can cost the user a prompt."""
    try:
        hook, db = read_hook(args.hook), open_store(args.places)
        if args.answer:
            from collab.answers import answer

            if reply := answer(args.places, db, hook):
                say_json(reply)
        else:
            from collab.hook import on_event

            on_event(args.places, db, hook, args.engine)
    except Exception:
        from collab import journal

        journal.write_failure(args.places, "hook-failed")
