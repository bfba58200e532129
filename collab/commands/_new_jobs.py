"""`job add`: from what was typed to a job."""

from __future__ import annotations

import os
import re
import unicodedata
from argparse import Namespace

from collab.caller import Caller
from collab.commands._parser import Parser
from collab.commands._spans import parse_span
from collab.commands._words import blank_password, count, encoding_argument, one_recipient, text_of
from collab.errors import UsageError
from collab.i18n import _
from collab.model import slots
from collab.model.jobs import Overlap, Spec, Timing
from collab.schedule.grants import Command

_WATCH_EVERY, _WATCH_TIMEOUT, _COMMAND_TIMEOUT = 300, 120, 3600
# With a change or a log's tail, it still fits in one envelope.
_MAX_TEXT_CHARS = 3000
_CRON_NAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


def job_name(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().lower()


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s " + _("NAME [options] [-- COMMAND]")
    add("name", metavar="NAME", type=job_name)
    start, repeat = parser.add_mutually_exclusive_group(), parser.add_mutually_exclusive_group()
    start.add_argument("--at", metavar="TIME", help=_("such as 09:00, tomorrow 9am or 明天下午3点"))
    start.add_argument("--in", dest="delay", type=parse_span, metavar="SPAN", help=_("such as 90s"))
    repeat.add_argument("--every", type=parse_span, metavar="SPAN", help=_("such as 5m"))
    repeat.add_argument("--cron", metavar="EXPR", help=_("five fields, such as '0 9 * * 1-5'"))
    add("--tz", metavar="ZONE", help=_("the time zone, if not this machine's"))
    add("--times", type=count, metavar="N", help=_("end after this many runs"))
    add("--until", metavar="TIME", help=_("end at this time"))
    add("--to", default="main", metavar="ROLE", help=_("who is told (main)"))
    add("--text", type=text_of(_MAX_TEXT_CHARS), help=_("what they are told"))
    # As `file`, so that a path outside the workspace is never allowed without a prompt.
    add(
        "--when-changed",
        dest="file",
        nargs="?",
        const="",
        metavar="PATH",
        help=_("tell only of a change in PATH, or in the output of COMMAND"),
    )
    add(
        "--overlap",
        choices=[str(one) for one in Overlap],
        default=Overlap.SKIP,
        help=_("if the last run has not ended (skip)"),
    )
    add("--timeout", type=parse_span, metavar="SPAN", help=_("end COMMAND after this (1h; for a watch 2m)"))
    encoding_argument(parser)
    add("--replace", action="store_true", help=_("replace the job that has this name"))


def new_job(args: Namespace, caller: Caller, now: float) -> tuple[Spec, Command | None]:
    from collab.schedule.execution import command_here

    _check(args)
    blank_password(args, "text")
    watch, timing, to = args.file is not None, _timing(args, now), one_recipient(caller, args.to)
    timeout = args.timeout or (_WATCH_TIMEOUT if watch else _COMMAND_TIMEOUT)
    command = command_here(args.places.home, args.argv, timeout) if args.argv else None
    path, workspace, outside = _watched(args.file, args.encoding, caller) if args.file else (None, "", False)
    spec = Spec(
        name=args.name,
        to=(to.team, to.role, to.session),
        timing=timing,
        text=args.text or "",
        overlap=Overlap(args.overlap),
        watch=watch,
        path=path,
        workspace=workspace,
        encoding=args.encoding,
        grant=os.urandom(16).hex() if command or outside else None,
    )
    return spec, command


def _check(args: Namespace) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,59}", args.name):
        raise UsageError(_("A job's name is 1 to 60 letters, digits, dots and dashes."))
    if args.file is not None and bool(args.file) == bool(args.argv):
        raise UsageError(_("Give --when-changed a path, or a command after `--`: one of the two."))
    if not (args.text or args.argv or args.file):
        raise UsageError(_("Say what the job does: --text, --when-changed, or a command after `--`."))
    if not (args.at or args.delay or args.every or args.cron or args.file is not None):
        raise UsageError(_("Say when it runs: --at, --in, --every or --cron."))
    if args.every and args.every < 1:
        raise UsageError(_("--every is at least 1s."))


def _watched(typed: str, encoding: str, caller: Caller) -> tuple[str, str, bool]:
    from collab.schedule import sights
    from collab.schedule.decoding import Decoder

    path = os.path.abspath(os.path.expanduser(typed))
    sights.look_at(path, Decoder(caller.places.home, encoding))
    # A session in a worktree or a scratch folder has a workspace of its own.
    own = caller.plan.snapshot.session(caller.session).cwd if caller.session else ""
    workspace = next((one for one in (own, caller.team.workspace) if sights.is_inside(path, one)), "")
    return path, workspace, not workspace


def _timing(args: Namespace, now: float) -> Timing:
    from collab.schedule.moments import parse_moment, zone_named

    zone = zone_named(args.tz) if args.at or args.until or args.cron or args.tz else None
    start = parse_moment(args.at, zone, now) if zone and args.at else args.delay and now + args.delay
    until = parse_moment(args.until, zone, now, whole_day=True) if zone and args.until else None
    cron = _cron(args.cron) if args.cron else None
    every = args.every or (None if start or cron else _WATCH_EVERY)
    first = _first_slot(cron, str(zone), start - 1 if start else now) if cron else start or now + (every or 0)
    if until and first > until:
        raise UsageError(_("--until is before its first run, so it would never run."))
    if not (every or cron) and (args.times or 1) > 1:
        raise UsageError(_("--times needs --every or --cron."))
    return Timing(first, every, cron, str(zone) if zone else None, args.times, until)


def _cron(typed: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", typed).split())
    text = _CRON_NAMES.get(text.lower(), text)
    if len(text.split()) != 5:
        raise UsageError(_("--cron takes five fields in quotes: minute, hour, day, month and weekday."))
    return text


def _first_slot(cron: str, zone: str, after: float) -> float:
    try:
        return next(slot for slot in slots.cron_after(cron, zone, after) if slot > after)
    except (ValueError, StopIteration) as error:
        why = str(error) or _("no date fits")
        raise UsageError(_("--cron {cron} would never run: {why}.", cron=repr(cron[:80]), why=why)) from None
