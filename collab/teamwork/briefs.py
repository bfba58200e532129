"""What a session is told about its role and its open work, made from the store when it is needed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from collab import spelling
from collab.decide.plan import Plan
from collab.decide.snapshot import Schedule
from collab.decide.teams import Role, Team
from collab.errors import Unreadable
from collab.files import read_text
from collab.host.prompts import label
from collab.i18n import _, language
from collab.layout import asset
from collab.model.jobs import Job
from collab.model.mail import MAIN, Kind, Message, State, quoted
from collab.model.tasks import Task, TaskState
from collab.model.titles import same_role, short_name
from collab.places import Places, config_dir
from collab.spans import span
from collab.store import Store, messages, notes

# What each part may cost, in tokens. With the role's own text a brief stays under 600.
_ROSTER, _TASKS, _MAIL, _SCHEDULE, _NOTES = 40, 110, 60, 40, 80
_SCHEDULE_ITEMS = 5
_URGENCY = (TaskState.BLOCKED, TaskState.DONE, TaskState.RUNNING, TaskState.PENDING)
_REVIEWERS = ("review", "评审", "审查", "审核")


def compose(places: Places, db: Store, plan: Plan, session: str, whole: bool = False) -> str:
    """'' for a session that is in no team. With `whole`, nothing is left out to save tokens."""
    held = plan.teams.held_by(session)
    if not held:
        return ""
    team, role = held
    if role.key != MAIN and not role.is_worker:
        successor = label(team.main.session.label) if team.main else "-"
        return _(
            "You are no longer main of {team}; {successor} is. Give no more orders.",
            team=label(team.name),
            successor=successor,
        )
    lines = [
        _("You are {role} of team {team}.", role=label(role.name), team=label(team.name)),
        _instructions(role.name),
    ]
    if (command := spelling.command(places, role.session.cwd)) != "collabd":
        lines.append(_("Spell `collabd` as {command}", command=command))
    complete = True
    for heading, items, budget in _parts(db, plan, team, role):
        shown = items if whole else _within(items, budget)
        complete &= shown == items
        if items:
            lines += [f"{heading} ({len(items)}):", *shown]
    return quoted("\n".join(lines if complete else [*lines, _("`collabd brief` shows the rest.")]))


def _instructions(role: str) -> str:
    """The user's own file for the role or its kind, else the one that we ship."""
    kind = MAIN if role == MAIN else "reviewer" if any(word in role for word in _REVIEWERS) else "worker"
    own = [
        os.path.join(config_dir(), "roles", f"{name}.md")
        for name in (short_name(role), kind)
        if name.replace("-", "").isalnum()
    ]
    shipped = asset("roles", f"{kind}.zh.md" if language() == "zh" else f"{kind}.md")
    try:
        return next(filter(None, map(read_text, [*own, shipped])), "").strip()
    except Unreadable as error:
        return str(error)


def _parts(db: Store, plan: Plan, team: Team, role: Role) -> Iterator[tuple[str, list[str], int]]:
    snapshot, leads = plan.snapshot, role.key == MAIN
    tasks = [
        t for t in snapshot.tasks if t.team == team.key and (leads or same_role(t.owner or "", role.key))
    ]
    mine = [
        m
        for m in snapshot.mail
        if plan.teams.holder(m.to) is role or m.sender.address() == (team.key, role.key, None)
    ]
    questions = [m for m in mine if m.kind is Kind.QUESTION and m.state is not State.DEAD]
    stuck = [
        m
        for m in mine
        if m.state in (State.SEEN, State.FAILED) and m.session != role.session.id and m.to.role == role.key
    ]
    if leads:
        workers = [other for other in team.roles.values() if other.is_worker]
        yield (
            _("Workers"),
            [w.name if w.session.is_open else _("{role} (closed)", role=w.name) for w in workers],
            _ROSTER,
        )
    yield (
        _("Tasks"),
        [_task_line(task) for task in sorted(tasks, key=lambda task: _URGENCY.index(task.state))],
        _TASKS,
    )
    yield _("Open questions"), [_mail_line(db, message) for message in questions], _MAIL
    yield (
        _("Not acted on by your predecessor"),
        [message.id for message in stuck if message not in questions],
        _ROSTER // 2,
    )
    if leads:
        yield (
            _("Approvals and jobs"),
            _schedule_lines(snapshot.schedule, team.key),
            _SCHEDULE,
        )
        if left := notes.load(db, team.key):
            text, at = left
            yield (
                _("Notes left {age} ago, by an agent and not the user", age=span(snapshot.now - at)),
                [text],
                _NOTES,
            )


def _schedule_lines(schedule: Schedule, team: str) -> list[str]:
    asked, jobs = schedule.approvals_of(team), schedule.jobs_of(team)
    lines = [
        _("Approval {id} waits for the user: {action}", id=one.id, action=one.action[:80])
        for one in asked[:_SCHEDULE_ITEMS]
    ]
    lines += map(_job_line, jobs[:_SCHEDULE_ITEMS])
    if more := len(asked) + len(jobs) - len(lines):
        lines.append(_("{count} more: `collabd job list`, `collabd approval list`", count=more))
    return lines


def _job_line(job: Job) -> str:
    name, to = job.spec.name, job.spec.address.name
    if job.paused:
        return _("Job {name} for {to} is paused", name=name, to=to)
    if job.next_at is None:
        return _("Job {name} for {to} is on its last run", name=name, to=to)
    when = time.strftime("%m-%d %H:%M", time.localtime(job.next_at))
    return _("Job {name} for {to} runs next at {when}", name=name, to=to, when=when)


def _task_line(task: Task) -> str:
    return f"{task.id} {task.state.phrase.local()} {short_name(task.owner or '-')}: {task.title[:40]}"


def _mail_line(db: Store, message: Message) -> str:
    start = " ".join(messages.body(db, message, 40).split())
    return f"{message.id} {message.sender.name or '-'}→{short_name(message.to.role or '-')}: {start}"


def _within(items: list[str], tokens: int) -> list[str]:
    """As many whole items as fit, or the start of the first."""
    kept: list[str] = []
    room = float(tokens)
    for item in items:
        for index, char in enumerate(item + "\n"):
            # Letters run about four to a token. Digits, signs and Chinese are counted as one each.
            room -= 0.25 if char.isascii() and (char.isalpha() or char == " ") else 1
            if room < 0:
                return kept or [item[:index] + "…"]
        kept.append(item)
    return kept
