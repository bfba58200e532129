from __future__ import annotations

from argparse import Namespace

from msgspec import to_builtins

from collab.commands import always
from collab.commands._items import abridged, is_finding
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._spans import since_argument
from collab.commands._tables import clip
from collab.commands._times import moment
from collab.i18n import Phrase, _
from collab.store import read_store
from collab.views.digest import DEFAULT_SECONDS, Digest, Entry, gather
from collab.views.inbox import open_items
from collab.views.look import look

SUMMARY = Phrase("Show what needs you, and what was done, stuck, missed and spent")
EXAMPLES = ("digest", "digest --since 8h", "digest --since 22:00", "digest --all")
bus_only = always
# With the headings, a full digest is 35 lines.
_ENTRIES, _CELLS = 5, 100


def arguments(parser: Parser) -> None:
    since_argument(parser, _("a length of time, a time of day or a date (default: 24h)"))
    parser.add_argument("--all", action="store_true", help=_("list everything, not only one screen"))


def run(args: Namespace) -> None:
    db = read_store(args.places)
    plan = look(args.places, db)
    since = plan.snapshot.now - DEFAULT_SECONDS if args.since is None else args.since
    digest = gather(db, plan, open_items(args.places, plan), since)
    report(args, to_builtins(digest, enc_hook=str), *_lines(digest, args.all))


def _lines(digest: Digest, whole: bool) -> list[str]:
    sections = digest.sections()
    several = len({entry.team for section in sections for entry in section[2]} - {""}) > 1
    lines = [_("Since {when}", when=moment(digest.since))]
    for name, heading, entries, nothing in sections:
        shown = entries if whole or len(entries) <= _ENTRIES + 1 else entries[:_ENTRIES]
        lines += [heading, *(_line(entry, several, name == "needs", whole) for entry in shown)]
        if not entries:
            lines.append(f"  {nothing}")
        elif more := len(entries) - len(shown):
            lines.append("  " + _("and {count} more: `collabd digest --all`", count=more))
    return lines


def _line(entry: Entry, with_team: bool, pressing: bool, whole: bool) -> str:
    text = (f"[{entry.team}] " if with_team and entry.team else "") + entry.text.local()
    if entry.detail:
        text += f" ({entry.detail.local()})"
    if pressing:
        text = abridged(text) if is_finding(entry.kind) and not whole else text
        return "  ! " + " ".join((*text.split(), entry.link or "")).rstrip()
    return "  - " + (" ".join(text.split()) if whole else clip(text, _CELLS))
