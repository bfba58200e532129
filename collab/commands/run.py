from __future__ import annotations

import hashlib
import os
import time
from argparse import REMAINDER, Namespace

from collab import wake
from collab.caller import Caller
from collab.clock.own import tell_now
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._runs import run_data, run_row
from collab.commands._spans import parse_span
from collab.commands._tables import table
from collab.commands._times import moment
from collab.commands._words import blank_password, encoding_argument, one_recipient, text_of
from collab.errors import CollabError, UsageError
from collab.host.environment import for_children
from collab.i18n import Phrase, _
from collab.model.jobs import Run, RunState, Spec, Timing, run_of
from collab.model.mail import SCRIPT, Address, Draft
from collab.schedule import book
from collab.schedule.execution import command_here, shown
from collab.schedule.grants import Command
from collab.schedule.runner import Runner
from collab.store import Store, jobs, messages, open_store, runs

SUMMARY = Phrase("Run a long command with its output in a log, and report its end")
EXAMPLES = (
    "run --to main -- make test",
    "run --to 后端 --detach --timeout 2h -- python train.py",
    "run --to main --key deploy-42 --deadline 30m",
)


def arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--to", default="main", metavar="ROLE", help=_("who is told (main)"))
    team_argument(parser)
    add(
        "--key", type=text_of(200, one_line=True), help=_("makes a retry harmless: it runs once for each key")
    )
    add("--detach", action="store_true", help=_("return now, and have the tick start it"))
    add("--timeout", type=parse_span, metavar="SPAN", help=_("end the command after this"))
    add(
        "--deadline",
        type=parse_span,
        metavar="SPAN",
        help=_("with no command: alert unless mail with --key comes in this time"),
    )
    encoding_argument(parser)
    add("argv", nargs=REMAINDER, metavar="-- COMMAND")


def bus_only(args: Namespace) -> bool:
    return not args.argv


def run(args: Namespace) -> int:
    blank_password(args, "key")
    argv = args.argv[1:] if args.argv[:1] == ["--"] else args.argv
    if bool(argv) == bool(args.deadline) or (args.deadline and not args.key):
        raise UsageError(_("Give a command after `--`, or for work elsewhere --key and --deadline."))
    if argv and wake.is_paused(args.places):
        raise CollabError(_("collabd is paused, so nothing was run. `collabd resume` releases it."))
    caller = Caller(args.places, open_store(args.places), args.team, also=args.to)
    db, to = caller.db, one_recipient(caller, args.to)
    command = command_here(args.places.home, argv, args.timeout) if argv else None
    with db:
        earlier = _with_key(db, to, args.key) if args.key else None
        begun = earlier or _begin(args, db, to, command)
    if earlier:
        text = _("This key has been used, so nothing was started.")
        report(args, run_data(earlier) | {"started": False}, text, *table([run_row(earlier)]))
        return int(earlier.faulty or earlier.state is RunState.FAILED)
    wake.summon(args.places)
    if command and args.detach:
        text = _("The next tick starts it as job {name}, and its end is reported.", name=begun.name)
        report(args, {"name": begun.name, "started": True}, text)
        return 0
    if command:
        return _here(args, db, begun, command)
    text = _("Mail with --key {key} is expected by {when}.", key=args.key, when=moment(begun.due_at or 0))
    report(args, run_data(begun) | {"due_at": begun.due_at}, text)
    return 0


def _with_key(db: Store, to: Address, key: str) -> Run | None:
    """The run that has the key, whether it was detached or not."""
    if job := jobs.named(db, to.team, _job_name(key)):
        return next(iter(runs.newest(db, 1, job.id)), None) or run_of(job, job.spec.timing.first)
    return runs.with_key(db, to.team, key)


def _job_name(key: str) -> str:
    return f"run-{hashlib.sha256(key.encode()).hexdigest()[:10]}"


def _begin(args: Namespace, db: Store, to: Address, command: Command | None) -> Run:
    if command and args.detach:
        return _detach(args, db, to, command)
    # The report takes the key, and would be dropped as a retry of that message.
    if command and (sent := messages.with_key(db, Draft(to, "", SCRIPT, key=args.key))):
        raise CollabError(_("The key was used for {id}. Nothing was run; use a new key.", id=sent.id))
    return runs.add(db, _new_run(args, to, command))


def _new_run(args: Namespace, to: Address, command: Command | None) -> Run:
    now = time.time()
    return Run(
        to=to,
        name=args.key or (shown(command) if command else ""),
        slot=now,
        state=RunState.RUNNING,
        key=args.key,
        started_at=now,
        pid=os.getpid() if command else None,
        due_at=args.deadline and now + args.deadline,
    )


def _here(args: Namespace, db: Store, begun: Run, command: Command) -> int:
    runner = Runner(args.places, db, begun, None)
    ending = runner.perform(command, for_children(), args.encoding)
    tell_now(args.places, db)
    data = run_data(runs.get(db, begun.id) or begun) | {"exit_code": ending.code, "log": runner.log_path}
    report(args, data, _("Ended: {summary}. Log: {log}", summary=ending.summary, log=runner.log_path))
    return int(ending.code != 0)


def _detach(args: Namespace, db: Store, to: Address, command: Command) -> Run:
    """A child of an agent's shell dies with the call, so this is a job with one slot. Gives its run."""
    now, token = time.time(), os.urandom(16).hex()
    spec = Spec(
        name=_job_name(args.key or token),
        to=(to.team, to.role, to.session),
        timing=Timing(now),
        encoding=args.encoding,
        grant=token,
        detached=True,
    )
    return run_of(book.add(db, spec, command, now), now)
