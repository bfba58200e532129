from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.caller import Caller
from collab.commands._new_jobs import add_arguments, job_name, new_job
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._runs import coming, job_data, job_row, run_data, run_row
from collab.commands._tables import table
from collab.commands._words import WithCommand, count
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.jobs import Job
from collab.schedule import book
from collab.store import Store, jobs, open_store, read_store, runs

SUMMARY = Phrase("Wake a role at set times, or when something changes")
EXAMPLES = (
    'job add standup --cron "0 9 * * 1-5" --to main --text "Collect the reports."',
    'job add check --in 90s --to 后端 --text "Is the build done?"',
    "job add spec --every 5m --when-changed docs/spec.md",
    "job add upstream --every 1h --when-changed -- git ls-remote origin main",
    "job history standup",
)


def arguments(parser: Parser) -> None:
    parser.set_defaults(action="list", team=None, argv=[])
    actions = parser.add_subparsers(
        dest="action", metavar="ACTION", parser_class=WithCommand, prog=parser.prog
    )
    helps = {
        "add": _("add a job, and show its next three runs"),
        "list": _("list the jobs"),
        "history": _("list the latest runs"),
        "pause": _("take no slots until it is resumed"),
        "resume": _("take slots again"),
        "run-now": _("run it once more, now"),
        "remove": _("remove it, and end its run"),
    }
    parsers = {name: actions.add_parser(name, help=text) for name, text in helps.items()}
    for one in parsers.values():
        team_argument(one)
    add_arguments(parsers["add"])
    parsers["history"].add_argument("name", nargs="?", type=job_name, metavar="NAME")
    parsers["history"].add_argument("--last", type=count, default=20, metavar="N", help=_("how many (20)"))
    for name in ("pause", "resume", "run-now", "remove"):
        parsers[name].add_argument("name", type=job_name, metavar="NAME")
    # What the tick starts for a job that has a command.
    actions.add_parser("execute").add_argument("run_id", type=count)


def bus_only(args: Namespace) -> bool:
    """`resume` and `run-now` may start a command. A watched path is `args.file`, which has its own check."""
    return args.action in (None, "list", "history", "pause", "remove") or (
        args.action == "add" and not args.argv
    )


def run(args: Namespace) -> None:
    actions = {None: _list, "list": _list, "add": _add, "history": _history, "execute": _execute}
    actions.get(args.action, _change)(args)


def _add(args: Namespace) -> None:
    caller, now = Caller(args.places, open_store(args.places), args.team, also=args.to), time.time()
    job = book.add(caller.db, *new_job(args, caller, now), now, args.replace)
    wake.summon(args.places)
    lines = [
        _("Job {name} is added. It runs next at:", name=job.spec.name),
        *(f"  {at}" for at in coming(job)),
    ]
    if wake.is_paused(args.places):
        lines.append(_("collabd is paused, so nothing runs until `collabd resume`."))
    report(args, job_data(job), *lines)


def _visible(args: Namespace, db: Store) -> list[Job]:
    team = Caller(args.places, db, args.team).team_key if args.team else None
    live = jobs.live(db)
    listed = (job for job in jobs.listed(db) if job in live or not job.spec.detached)
    return [job for job in listed if team in (None, job.spec.address.team)]


def _find(args: Namespace, db: Store) -> Job:
    """A session means its own team's job. A script need not be in a team, unless two have the name."""
    caller = Caller(args.places, db, args.team)
    found = [job for job in jobs.listed(db) if job.spec.name == args.name]
    if found and (len(found) > 1 or args.team or caller.session):
        found = [job for job in found if job.spec.address.team == caller.team_key]
    if not found:
        raise CollabError(_("This team has no job {name}. See `collabd job list`.", name=args.name[:80]))
    return found[0]


def _list(args: Namespace) -> None:
    db = read_store(args.places)
    listed = _visible(args, db)
    rows = [job_row(job, next(iter(runs.newest(db, 1, job.id)), None)) for job in listed]
    lines = (
        table([[_("JOB"), _("TO"), _("NEXT"), _("LAST"), _("WHAT")], *rows])
        if rows
        else [_("There are no jobs.")]
    )
    report(args, [job_data(job) for job in listed], *lines)


def _history(args: Namespace) -> None:
    db = read_store(args.places)
    latest = runs.newest(db, args.last, _find(args, db).id if args.name else None)
    lines = table([run_row(one) for one in latest]) or [_("There are no runs.")]
    report(args, [run_data(one) for one in latest], *lines)


def _change(args: Namespace) -> None:
    db = open_store(args.places)
    job = _find(args, db)
    change, done = {
        "pause": (book.pause, _("Job {name} is paused.", name=args.name)),
        "resume": (book.resume, _("Job {name} is resumed.", name=args.name)),
        "run-now": (book.run_now, _("Job {name} runs now.", name=args.name)),
        "remove": (book.remove, _("Job {name} is removed.", name=args.name)),
    }[args.action]
    change(db, job, time.time())
    wake.summon(args.places)
    changed = jobs.get(db, job.id)
    report(args, job_data(changed) if changed else {"name": args.name, "state": "removed"}, done)


def _execute(args: Namespace) -> None:
    from collab import journal
    from collab.clock.own import tell_now
    from collab.schedule.runner import run_job

    db = open_store(args.places)
    try:
        run_job(args.places, db, args.run_id)
        tell_now(args.places, db)
    except Exception:
        # No one sees this process's output.
        journal.write_failure(args.places, "runner-failed")
        raise
