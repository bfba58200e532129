"""Keeping tasks moving: who is woken when one is ready, done, blocked, orphaned or forgotten."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from collab.decide.actions import Action, Linger
from collab.decide.delivery import UNREACHABLE_SECONDS, route_to
from collab.decide.own_mail import notice
from collab.decide.snapshot import Activity, Presence, Session, Snapshot
from collab.decide.teams import Team, Teams
from collab.host.reading import Tail
from collab.i18n import Phrase, _
from collab.model.alerts import Alert
from collab.model.mail import MAIN, Address, Route, State
from collab.model.tasks import Task, TaskState, idle_key
from collab.model.titles import short_name

# Reports that come this close together reach main in one turn.
_BATCH_SECONDS = 2
# An engine that is being restarted is back within this.
_GONE_SECONDS = 10


def keep_moving(snapshot: Snapshot, teams: Teams) -> Iterator[Action]:
    by_team: defaultdict[str, list[Task]] = defaultdict(list)
    for task in snapshot.tasks:
        by_team[task.team].append(task)
    for key, tasks in by_team.items():
        if (team := teams.by_key(key)) and not snapshot.roles_unknown:
            batch_at = _batch_time(snapshot, team)
            for task in tasks:
                yield from _report(snapshot, team, task, batch_at)
                if task.owner and (task.is_ready or task.state is TaskState.RUNNING):
                    yield from _prompt_owner(snapshot, team, task, task.owner)
            yield from _idle_team(snapshot, team, tasks)


def _batch_time(snapshot: Snapshot, team: Team) -> float:
    main, latest = Address(team.key, MAIN, None), snapshot.now + _BATCH_SECONDS
    times = (m.not_before for m in snapshot.mail if m.to == main and m.state is State.QUEUED)
    return min((at for at in times if snapshot.now < at < latest), default=latest)


def _report(snapshot: Snapshot, team: Team, task: Task, batch_at: float) -> Iterator[Action]:
    if task.state not in (TaskState.DONE, TaskState.BLOCKED) or (
        team.main and task.session == team.main.session.id
    ):
        return
    facts = {
        "id": task.id,
        "title": task.title,
        "owner": short_name(task.owner or "-"),
        "remark": task.remark,
    }
    if task.state is TaskState.DONE:
        body = _(
            "{id} ({title}) is done, says {owner}: {remark}\nCheck it,"
            " then `collabd task accept {id}` or `task reopen {id} WHY`.",
            **facts,
        )
    else:
        body = _(
            "{id} ({title}) is blocked, says {owner}:"
            " {remark}\n`collabd task reopen {id} WHY` sends it back.",
            **facts,
        )
    yield notice(
        Address(team.key, MAIN, None),
        body,
        f"while {task.id} {task.version}",
        snapshot.now,
        not_before=batch_at,
    )


def _prompt_owner(snapshot: Snapshot, team: Team, task: Task, owner: str) -> Iterator[Action]:
    to, holder, key = Address(team.key, owner, None), team.role(owner), f"while {task.id} {task.version}"
    session = holder.session if holder else snapshot.session("")
    if task.is_ready:
        how = _("Run `collabd task take {id}`, and end with `collabd task done {id} EVIDENCE`.", id=task.id)
        heading = _("{id} is ready for you: {title}", id=task.id, title=task.title)
        body = "\n".join(filter(None, (heading, task.detail, task.remark, how)))
        yield notice(to, body, f"{key} {session.id}", snapshot.now)
    elif session.engine and _was_cut_off(task, session):
        body = _(
            "{id} ({title}) is yours and was interrupted. Go on with it;"
            " `collabd task show {id}` has the details.",
            id=task.id,
            title=task.title,
        )
        yield notice(to, body, f"{key} {session.id} {session.engine.pid}", snapshot.now)
    coming = snapshot.expects(team.key, owner)
    if _is_gone(snapshot, session) and owner != MAIN and not coming and not snapshot.uncertain:
        body = _(
            "{id} ({title}) has no one: {owner} cannot be woken. Run `collabd dispatch {owner}`,"
            " or `collabd task assign {id} ROLE`.",
            id=task.id,
            title=task.title,
            owner=short_name(owner),
        )
        wait = _GONE_SECONDS if task.state is TaskState.RUNNING else 0
        yield notice(
            Address(team.key, MAIN, None),
            body,
            f"{key} orphan {session.id}",
            snapshot.now,
            not_before=snapshot.now + wait,
        )


def _is_gone(snapshot: Snapshot, session: Session) -> bool:
    """The resident host does not say when a session is closed. One that nothing can wake is as gone."""
    asleep = session.activity is Activity.IDLE and not session.background
    since = max(session.written_at, session.waiter_called_at)
    stranded = asleep and session.is_open and route_to(snapshot, session) is Route.TURN_END
    return session.presence is Presence.CLOSED or (stranded and snapshot.now - since > UNREACHABLE_SECONDS)


def _was_cut_off(task: Task, session: Session) -> bool:
    """Another session took it and has been replaced, or this one's engine ended in mid-turn."""
    reading = session.reading
    crashed = (
        reading.tail is Tail.RUNNING
        and session.engine is not None
        and reading.tail_at < session.engine.started_at
    )
    return crashed or (task.session not in (None, session.id) and session.activity is Activity.IDLE)


def _idle_team(snapshot: Snapshot, team: Team, tasks: list[Task]) -> Iterator[Action]:
    sessions = [role.session for role in team.roles.values()]
    patience = snapshot.config.team.idle_minutes * 60
    if any(s.activity is Activity.WORKING for s in sessions):
        yield Linger(Phrase("tasks are open"))
        return
    key = idle_key(tasks)
    told_at = snapshot.told.get(key, 0)
    due = max(told_at, *(s.written_at for s in sessions), *(task.changed_at for task in tasks)) + patience
    ids = " ".join(task.id for task in tasks[:20])
    if snapshot.now < due:
        yield Linger(Phrase("tasks are open"), at=due)
    elif told_at:
        text = Phrase(
            "{team} has stopped with tasks open ({ids}), and waking main did not help.",
            team=team.name,
            ids=ids,
        )
        yield Alert(
            kind="team-idle",
            cause=team.key,
            team=team.key,
            session=team.main.session.id if team.main else None,
            text=text,
        )
    else:
        body = _(
            "Everyone is idle and these tasks are open: {ids}. See `collabd task list`, and get them moving.",
            ids=ids,
        )
        yield notice(Address(team.key, MAIN, None), body, key, snapshot.now)
