from __future__ import annotations

import math
import shlex
import time
from argparse import Namespace
from datetime import datetime

from collab import spelling, wake
from collab.caller import Caller
from collab.commands import always
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._roles import checked_name
from collab.commands._spans import parse_span
from collab.commands._times import moment
from collab.decide.teams import Team
from collab.errors import CollabError
from collab.host.prompts import label
from collab.i18n import Phrase, _
from collab.model.roles import Dispatch
from collab.model.titles import mark_of, same_role, short_name, title_for
from collab.store import dispatches, open_store

SUMMARY = Phrase("Print the one-shot automation that starts a new session in a role")
EXAMPLES = ("dispatch 后端", "dispatch main --in 5m", "dispatch 后端 --cancel")
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("role", metavar="ROLE", help=_("main, a worker, or a new name"))
    # The automation's time must still be in the future when the agent has created it.
    parser.add_argument(
        "--in", dest="delay", type=parse_span, default=120, metavar="SPAN", help=_("start after (2m)")
    )
    parser.add_argument("--cancel", action="store_true", help=_("stop expecting the session"))
    team_argument(parser)


def run(args: Namespace) -> None:
    caller = Caller(args.places, open_store(args.places), args.team)
    team, name, db, now = caller.team, checked_name(args.role), caller.db, time.time()
    holder = team.role(name)
    title, role = _title_and_role(team, holder.key if holder else name)
    dispatch = Dispatch(
        team.key, role, math.ceil((now + args.delay) / 60) * 60, holder.session.id if holder else None, None
    )
    with db:
        for earlier in (d for d in dispatches.load(db) if d.team == team.key and same_role(d.role, role)):
            if earlier.is_pending(now) and not args.cancel:
                raise CollabError(
                    _(
                        "A session for {role} is already expected at {time}. Add --cancel to drop that.",
                        role=name,
                        time=moment(earlier.starts_at),
                    )
                )
            dispatches.drop(db, earlier)
        if not args.cancel:
            dispatches.save(db, dispatch)
    wake.summon(args.places)
    if args.cancel:
        report(
            args,
            {"role": name},
            _("No session is expected for {role}. Delete its automation too.", role=name),
        )
    else:
        _print_automation(args, team, dispatch, title)


def _title_and_role(team: Team, role: str) -> tuple[str, str]:
    topic = role.rpartition("/")[0] or team.topic or label(team.name)
    title = title_for(topic, short_name(role))
    mark = mark_of(title)
    if not mark or short_name(mark.role) != short_name(role) or label(role) != role:
        raise CollabError(_("{name} cannot be the name of a role.", name=repr(role)))
    return title, team.role_key(mark.role)


def _print_automation(args: Namespace, team: Team, dispatch: Dispatch, title: str) -> None:

    name = short_name(dispatch.role)
    collabd = spelling.command(args.places, team.workspace)
    join = f"{collabd} join {shlex.quote(name)} --team {shlex.quote(team.name)}"
    prompt = _(
        "You are {role} of team {team}. First run `{command}`, and do what it and your mail say.",
        role=name,
        team=label(team.name),
        command=join,
    )
    at = datetime.fromtimestamp(dispatch.starts_at).astimezone().isoformat()
    data = {"role": name, "title": title, "folder": team.workspace or None, "at": at, "prompt": prompt}
    report(
        args,
        data,
        _("Create this one-shot automation now, with the automation_update tool:"),
        _(
            "  name: {title}\n  folder: {folder}\n  time: {at}\n  prompt: {prompt}",
            title=title,
            folder=team.workspace or "-",
            at=at,
            prompt=prompt,
        ),
    )
