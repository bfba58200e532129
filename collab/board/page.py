"""The page: a fixed shell, style and script around one block of JSON."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterator

from msgspec import to_builtins

from collab.board.lanes import Lanes
from collab.board.refresh import HEARTBEAT_SECONDS, Header, Mode
from collab.board.words import words
from collab.decide.plan import Plan
from collab.host.logs import CAP_BYTES
from collab.i18n import Phrase, language
from collab.model.alerts import Filed
from collab.model.titles import short_name
from collab.spans import DAY
from collab.store import Store, history, tasks
from collab.store.phrases import unpack
from collab.views import digest

_ASSETS = os.path.join(os.path.dirname(__file__), "assets")
_SCRIPTS = ("dom.js", "digest.js", "timeline.js", "tasks.js", "messages.js", "main.js")
MAX_MESSAGES, _MAX_TASKS, _MAX_ENTRIES = 5000, 200, 50
# The bodies share this many characters, within these bounds for each.
_BODY_CHARS, _FEWEST_CHARS, _MOST_CHARS = 300_000, 60, 1500
# However many there are, the latest can be read.
_LATEST, _LATEST_CHARS = 100, 600
_TASK_CHARS, _TASK_SECONDS = 400, 7 * DAY
# Messages are encoded this many at a time, which keeps a lingering tick small.
_CHUNK = 200
# A lingering tick may rest for half a minute past its heartbeat.
_LATE_SECONDS = 120


def render(db: Store, plan: Plan, inbox: list[Filed], mode: Mode, header: Header) -> Iterator[bytes]:
    now, successions = plan.snapshot.now, history.mains(db)
    lanes = Lanes(plan, (one for one, _why in successions))
    before_style, before_data, before_script, end = _asset("shell.html").split(b"<!-- slot -->")
    yield from (header.line(), before_style, _asset("style.css"), before_data, b'{"messages":[')
    count = history.count_newest(db, MAX_MESSAGES + 1)
    yield from _messages(db, lanes, count)
    mains = [
        {"lane": lanes.main_of(one.team), "at": one.at, "title": one.title or one.session, "why": why}
        | {"handover": bool(one.previous)}
        for one, why in successions
    ]
    rest = {
        **{"at": now, "mode": mode, "key": header.key, "staleAfter": HEARTBEAT_SECONDS + _LATE_SECONDS},
        **{"lang": language(), "words": words(), "limit": CAP_BYTES, "cut": count > MAX_MESSAGES},
        **{"lanes": lanes.all, "mains": mains, "tasks": _tasks(db, plan), "digest": _digest(db, plan, inbox)},
    }
    yield b"]," + _json(to_builtins(rest, enc_hook=Phrase.local))[1:]
    yield from (before_script, *map(_asset, _SCRIPTS), end)


def _asset(name: str) -> bytes:
    with open(os.path.join(_ASSETS, name), "rb") as file:
        return file.read()


def _json(data: object) -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    # With no `<`, nothing in a title or a body can end the element that holds it.
    return text.encode(errors="replace").replace(b"<", b"\\u003c")


def _messages(db: Store, lanes: Lanes, count: int) -> Iterator[bytes]:
    """Rows in the order in which main.js names their fields."""
    chars = min(max(_BODY_CHARS // (count or 1), _FEWEST_CHARS), _MOST_CHARS)
    rows = (
        (*one[:8], one.reason and unpack(one.reason).local(), one.reply_to, *lanes.of_way(one.way))
        for one in history.glimpses(db, MAX_MESSAGES, chars, _LATEST, max(chars, _LATEST_CHARS))
    )
    comma = b""
    while chunk := list(itertools.islice(rows, _CHUNK)):
        yield comma + _json(chunk)[1:-1]
        comma = b",\n"


def _tasks(db: Store, plan: Plan) -> list[dict[str, object]]:
    recent = tasks.changed_since(db, plan.snapshot.now - _TASK_SECONDS)
    shown = sorted(recent, key=lambda task: (task.is_open, task.changed_at))[-_MAX_TASKS:]
    return [
        {"id": task.id, "number": task.number, "team": digest.team_name(plan, task.team)}
        | {"state": task.state, "owner": short_name(task.owner or ""), "needs": task.needs}
        | {name: getattr(task, name)[:_TASK_CHARS] for name in ("title", "detail", "remark")}
        for task in sorted(shown)
    ]


def _digest(db: Store, plan: Plan, inbox: list[Filed]) -> dict[str, object]:
    made = digest.gather(db, plan, inbox, plan.snapshot.now - digest.DEFAULT_SECONDS)
    sections: dict[str, object] = {
        name: {"heading": heading, "nothing": nothing, "entries": entries[:_MAX_ENTRIES]}
        | {"leftOut": len(entries[_MAX_ENTRIES:]), "counts": _counts(entries)}
        for name, heading, entries, nothing in made.sections()
    }
    return sections | {"since": made.since}


def _counts(entries: list[digest.Entry]) -> dict[str, int]:
    kinds = {entry.kind for entry in entries}
    return {kind: sum(entry.count for entry in entries if entry.kind == kind) for kind in kinds}
