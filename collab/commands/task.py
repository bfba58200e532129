from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.caller import Caller
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._tasks import task_data, task_lines, task_text
from collab.commands._words import blank_password
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.tasks import Task, TaskState
from collab.store import open_store, read_store, tasks
from collab.teamwork.ledger import Ledger

SUMMARY = Phrase("Keep the team's ledger of tasks")
EXAMPLES = (
    'task add "Build the cart API" --owner 后端 --detail "See docs/cart.md"',
    'task add "Test the cart" --owner 测试 --after t1',
    "task take",
    'task done t1 "12 tests pass; commit 3f2a1c"',
    "task accept t1",
    "task list",
)
bus_only = always
_MAX_TITLE_CHARS, _MAX_TEXT_CHARS = 200, 20_000


def arguments(parser: Parser) -> None:
    verbs = parser.add_subparsers(dest="action", required=True)

    def verb(name: str, summary: str, *positionals: str) -> Parser:
        sub = verbs.add_parser(name, help=summary, description=summary)
        for positional in positionals:
            nargs = {"ids": "+", "id?": "?"}.get(positional)
            sub.add_argument(positional.rstrip("?"), nargs=nargs, metavar=positional.rstrip("s?").upper())
        team_argument(sub)
        return sub

    add = verb("add", _("add a task; its owner is woken when it is ready"), "title")
    add.add_argument("--owner", metavar="ROLE", help=_("who is to do it; without this, whoever takes it"))
    add.add_argument("--detail", default="", metavar="TEXT", help=_("what its owner needs to know"))
    add.add_argument(
        "--after",
        nargs="+",
        action="extend",
        default=[],
        metavar="ID",
        help=_("tasks that must be accepted first"),
    )
    verb("list", _("list the open tasks")).add_argument(
        "--all", action="store_true", help=_("finished ones too")
    )
    verb("show", _("show one task"), "id")
    verb("take", _("start a task, or the next that is ready for you"), "id?")
    verb("done", _("report a task done, with its evidence"), "id", "text")
    verb("block", _("report a task blocked, with the reason"), "id", "text")
    verb("accept", _("as main, accept tasks that you have checked"), "ids")
    verb("reopen", _("send a task back to its owner, with the reason"), "id", "text")
    verb("assign", _("give a task to another role"), "id", "owner")
    verb("after", _("make a task wait for others"), "id", "ids")
    verb("cancel", _("as main, drop tasks"), "ids")


def run(args: Namespace) -> None:
    blank_password(args, "title", "detail", "text")
    reading = args.action in ("list", "show")
    caller = Caller(args.places, (read_store if reading else open_store)(args.places), args.team)
    db, team = caller.db, caller.team_key
    ledger = Ledger(db, team, caller.sender, time.time())
    if args.action == "list":
        listed = (
            [t for t in tasks.changed_since(db, 0) if t.team == team] if args.all else ledger.open_tasks()
        )
        report(args, [task_data(task) for task in listed], *(task_lines(listed) or [_("No open tasks.")]))
        return
    if reading:
        changed = [ledger.find(args.id)]
    else:
        owner = caller.role(args.owner) if getattr(args, "owner", None) else None
        with db:
            changed = _change(args, ledger, owner)
            if args.action in ("add", "accept", "cancel"):
                from collab.teamwork.finish import note_progress

                note_progress(caller, ledger.open_tasks(), changed[0], time.time())
        wake.summon(args.places)
    data = [task_data(task) for task in changed]
    lines = task_text(changed[0]) if args.action in ("show", "take") else task_lines(changed)
    report(args, data if args.action in ("accept", "cancel") else data[0], *lines)


def _change(args: Namespace, ledger: Ledger, owner: str | None) -> list[Task]:
    def named(words: list[str]) -> list[Task]:
        found = [
            ledger.find(one) for word in words for one in word.replace("，", ",").split(",") if one.strip()
        ]
        if words and not found:
            ledger.find(words[0])
        return list(dict.fromkeys(found))

    match args.action:
        case "add":
            title = " ".join(_checked(args.title, _MAX_TITLE_CHARS).split())
            return [ledger.add(title, args.detail and _checked(args.detail), owner, named(args.after))]
        case "take":
            return [ledger.take(ledger.find(args.id) if args.id else None)]
        case "done" | "block":
            state = TaskState.DONE if args.action == "done" else TaskState.BLOCKED
            return [ledger.report(ledger.find(args.id), state, _checked(args.text))]
        case "accept":
            return [ledger.accept(task) for task in named(args.ids)]
        case "reopen":
            return [ledger.reopen(ledger.find(args.id), _checked(args.text))]
        case "assign":
            return [ledger.assign(ledger.find(args.id), owner or _checked(args.owner))]
        case "after":
            return [ledger.require(ledger.find(args.id), named(args.ids))]
    return ledger.cancel(named(args.ids))


def _checked(text: str, limit: int = _MAX_TEXT_CHARS) -> str:
    if not 0 < len(text.strip()) <= limit or text != text.encode(errors="replace").decode():
        raise CollabError(
            _("The text must be 1 to {count} characters of UTF-8. Nothing was changed.", count=limit)
        )
    return text.strip()
