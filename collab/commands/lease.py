from __future__ import annotations

import os
import time
from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._spans import parse_span
from collab.commands._tables import table
from collab.errors import CollabError
from collab.folders import folder_key
from collab.i18n import Phrase, _
from collab.spans import span
from collab.store import leases, open_store
from collab.store.leases import Lease
from collab.teamwork.globs import overlap

SUMMARY = Phrase("Say which files you are changing; advisory, and it expires")
EXAMPLES = ("lease take src/cart 'docs/*.md' --for 1h", "lease list", "lease release")
bus_only = always
_MAX_PATTERN_CHARS, _MAX_LEASES = 500, 1000


def arguments(parser: Parser) -> None:
    verbs = parser.add_subparsers(dest="action", required=True)
    take = verbs.add_parser("take", help=_("take or renew leases: all of them, or none"))
    take.add_argument("paths", nargs="+", metavar="PATH", help=_("a file, a folder or a quoted glob"))
    take.add_argument(
        "--for", dest="seconds", type=parse_span, default=1800, metavar="SPAN", help=_("how long (30m)")
    )
    release = verbs.add_parser("release", help=_("give up these leases, or all of yours"))
    release.add_argument("paths", nargs="*", metavar="PATH")
    for verb in (take, release, verbs.add_parser("list", help=_("show who holds what"))):
        team_argument(verb)


def run(args: Namespace) -> None:
    caller = Caller(args.places, open_store(args.places), args.team)
    db, team, holder, now = caller.db, caller.team_key, caller.sender.name or "script", time.time()
    patterns = [_pattern(path) for path in getattr(args, "paths", ())]
    with db:
        shown = held = leases.current(db, team, now)
        if args.action == "take":
            shown = [Lease(team, pattern, holder, now + args.seconds) for pattern in dict.fromkeys(patterns)]
            _check(shown, held, now)
            for lease in shown:
                leases.save(db, lease)
        elif args.action == "release":
            mine = [lease for lease in held if lease.holder == holder]
            if missing := set(patterns) - {lease.pattern for lease in mine}:
                raise CollabError(_("You hold no lease on {path}. Nothing was released.", path=min(missing)))
            for lease in mine:
                if not patterns or lease.pattern in patterns:
                    leases.drop(db, lease)
            shown = leases.current(db, team, now)
    data = [
        {"path": lease.pattern, "holder": lease.holder, "expires_at": lease.expires_at} for lease in shown
    ]
    rows = [(lease.holder, span(lease.expires_at - now).local(), lease.pattern) for lease in shown]
    report(args, data, *(table(rows) or [_("No leases.")]))


def _pattern(typed: str) -> str:
    """The same key from any folder or worktree. Wildcards are hidden, since Windows refuses them."""
    if not 0 < len(typed) <= _MAX_PATTERN_CHARS or not typed.isprintable():
        raise CollabError(_("A path is 1 to {count} printable characters.", count=_MAX_PATTERN_CHARS))
    marked = typed.replace("\\", "/").replace("*", "\ue000").replace("?", "\ue001")
    return (
        folder_key(marked if marked[1:2] == ":" else os.path.join(os.getcwd(), marked))
        .replace("\ue000", "*")
        .replace("\ue001", "?")
    )


def _check(wanted: list[Lease], held: list[Lease], now: float) -> None:
    if len({lease.pattern for lease in (*wanted, *held)}) > _MAX_LEASES:
        raise CollabError(_("A team may hold {count} leases. Lease a folder instead.", count=_MAX_LEASES))
    for lease in held:
        if any(lease.holder != want.holder and overlap(lease.pattern, want.pattern) for want in wanted):
            raise CollabError(
                _(
                    "{holder} holds {path} for another {time}. Nothing was taken.",
                    holder=lease.holder,
                    path=lease.pattern,
                    time=span(lease.expires_at - now),
                )
            )
