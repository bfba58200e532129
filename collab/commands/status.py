from __future__ import annotations

import sys
import time
from argparse import Namespace
from collections import Counter

from collab import beacons
from collab.commands._items import is_finding, item_data, item_lines
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._tables import clip, table
from collab.commands._teams import session_data, team_data, wake_of
from collab.commands._times import ago, moment
from collab.decide.plan import Plan
from collab.decide.snapshot import Activity
from collab.decide.stalls import state_of
from collab.decide.teams import Role, Team
from collab.i18n import Phrase, _
from collab.model.alerts import Filed
from collab.model.brakes import Spent, counted_since
from collab.model.mail import FORMER_MAIN, MAIN, Kind, Message, State
from collab.places import Places
from collab.store import Store, facts, read_store, tickers
from collab.store.facts import Fact
from collab.views.inbox import open_items
from collab.views.look import look

SUMMARY = Phrase("Show what needs you, and how each role is doing")
EXAMPLES = ("status", "status --watch", "status --json")
_REFRESH_SECONDS = 2
_FINDINGS = 3


def arguments(parser: Parser) -> None:
    parser.add_argument("--watch", action="store_true", help=_("keep it on the screen until Ctrl+C"))


def bus_only(args: Namespace) -> bool:
    return not args.watch


def run(args: Namespace) -> None:
    _show(args)
    while args.watch:
        time.sleep(_REFRESH_SECONDS)
        _show(args)


def _show(args: Namespace) -> None:
    db = read_store(args.places)
    plan = look(args.places, db)
    items = open_items(args.places, plan)
    pressing = [item for item in items if item.alert.level.is_pressing]
    clock, clock_line = _clock(args.places, db, plan)
    db.close()
    teams = [team for team in plan.teams if team.roles or not team.provisional or _waiting(plan, team)]
    data = {
        "inbox": [item_data(item) for item in items],
        "teams": [_team_data(plan, team) for team in teams],
        "paused": plan.snapshot.paused,
        "clock": clock,
    }
    lines = _pressing_lines(pressing, plan.snapshot.now) or [_("Nothing needs you.")]
    for team in teams:
        lines += ["", *_team_lines(plan, team)]
    if not teams:
        lines += ["", _("There is no team yet. Start the title of a session with [主控].")]
    if args.watch and sys.stdout.isatty() and not args.json:
        print("\x1b[H\x1b[2J", end="")
    report(args, data, *lines, "", clock_line)


def _pressing_lines(items: list[Filed], now: float) -> list[str]:
    """Every alert, and the newest findings."""
    older = [item for item in items if is_finding(item.alert.kind)][:-_FINDINGS]
    lines = item_lines([item for item in items if item not in older], now, whole=False)
    return [*lines, _("and {count} more: `collabd inbox`", count=len(older))] if older else lines


def _waiting(plan: Plan, team: Team) -> Counter[str]:
    """How many messages wait for each role."""
    counts: Counter[str] = Counter()
    for message in plan.snapshot.mail:
        if (
            message.state in (State.QUEUED, State.POSTED)
            and not _is_aside(message)
            and plan.teams.by_key(message.to.team) is team
        ):
            role = plan.teams.holder(message.to)
            counts[role.key if role else message.to.name] += 1
    return counts


def _is_aside(message: Message) -> bool:
    return message.kind in (Kind.BRIEF, Kind.REMINDER)


def _roles(team: Team) -> list[Role]:
    shown = (
        role for role in team.roles.values() if role.session.is_open or not role.key.startswith(FORMER_MAIN)
    )
    return sorted(shown, key=lambda role: (role.key != MAIN, not role.is_worker, role.name))


def _team_data(plan: Plan, team: Team) -> dict[str, object]:
    waiting = _waiting(plan, team)
    roles = [
        session_data(plan, role.session)
        | {"role": role.name, "session": role.session.id, "source": role.source, "waiting": waiting[role.key]}
        | {"bytes": role.session.size, "active_at": role.session.written_at}
        for role in _roles(team)
    ]
    used = plan.snapshot.spent.get(team.key, Spent()).wakeups
    budget = {"used": used, "limit": plan.snapshot.config.brakes.wakeups_per_day}
    return team_data(team) | {"roles": roles, "waiting": waiting.total(), "wakeups": budget}


def _team_lines(plan: Plan, team: Team) -> list[str]:
    now, waiting = plan.snapshot.now, _waiting(plan, team)
    rows = [(_("ROLE"), _("TITLE"), _("STATE"), _("LAST ACTIVE"), _("WAKE"), _("MAIL"), _("SIZE"))]
    asking = []
    for role in _roles(team):
        session = role.session
        title, state = (
            clip(session.title or session.ai_title or session.id, 30),
            state_of(plan.snapshot, session).local(),
        )
        size, mail = f"{role.session.size / 2**20:.1f}/10 MiB", str(waiting.pop(role.key, 0))
        rows.append(
            (
                clip(role.name, 20),
                title,
                state,
                ago(session.written_at, now),
                wake_of(plan, session)[1],
                mail,
                size,
            )
        )
        if session.activity is Activity.ASKING:
            asking.append(
                "  "
                + _(
                    "{role} asked {when}: {command}",
                    role=role.name,
                    when=ago(session.asking_at, now),
                    command=clip(session.asking, 70),
                )
            )
    rows += [(clip(name, 20), "-", "-", "-", "-", str(count), "-") for name, count in waiting.items()]
    used = _used(plan, team)
    return ["  ".join(filter(None, (team.name, team.workspace, used))), *table(rows, "  "), *asking]


def _used(plan: Plan, team: Team) -> str:
    snapshot = plan.snapshot
    used, limit = snapshot.spent.get(team.key, Spent()).wakeups, snapshot.config.brakes.wakeups_per_day
    if counted_since(snapshot.now, snapshot.released_at) == snapshot.released_at:
        when = moment(snapshot.released_at)
        return _("{used} of {limit} wake-ups since the resume at {when}", used=used, limit=limit, when=when)
    return _("{used} of {limit} wake-ups in the last day", used=used, limit=limit)


def _clock(places: Places, db: Store, plan: Plan) -> tuple[dict[str, object] | None, str]:
    if not beacons.of_tick(places).is_lit():
        return None, _("Clock: no tick is lingering.")
    pid = int(facts.get(db, Fact.CLOCK_PID))
    engine = next((ticker.engine for ticker in tickers.load(db) if ticker.pid == pid), None)
    owner = next((s for s in plan.snapshot.sessions.values() if s.engine and s.engine.pid == engine), None)
    line = _(
        "Clock: kept by process {pid}, for {owner}.", pid=pid, owner=owner.label if owner else "collabd serve"
    )
    return {"pid": pid, "session": owner and owner.id}, line
