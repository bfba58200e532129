"""Which jobs are due, which runs start or end, and which approvals are waited for."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from collab.decide import brakes
from collab.decide.actions import Action, Linger
from collab.decide.chores import Abandon, Clear, End, EndOrphan, Expire, Fire, Start, Tell
from collab.decide.snapshot import Snapshot
from collab.decide.targets import Obstacle, locate
from collab.decide.teams import Teams
from collab.i18n import Phrase
from collab.model import slots
from collab.model.alerts import Alert
from collab.model.approvals import Approval
from collab.model.jobs import Job, Overlap, Run, RunState
from collab.model.mail import Message, State

_MAX_STARTS = 3
_MAX_QUEUED_RUNS = 100
# A slot just before --until still runs if the tick is this late, but not after a night's sleep.
_LATE_SECONDS = 300
# Longer than the nudges take. The job's next slot is then a fresh try.
_UNHANDLED_SECONDS = 2 * 3600


def run(snapshot: Snapshot, teams: Teams) -> list[Action]:
    schedule = snapshot.schedule
    standing: list[Action] = [*map(_request, schedule.approvals), *_spent_pulses(snapshot, teams)]
    if snapshot.paused:
        return standing
    mail = {message.id: message for message in snapshot.mail} if schedule.runs else {}
    ends = [action for one in schedule.runs for action in _follow(snapshot, one, mail)]
    ending = {action.run.id for action in ends if isinstance(action, End)}
    actions = [*standing, *ends, *_late_call_backs(snapshot), *_expiries(snapshot)]
    for job in schedule.jobs:
        own = [one for one in schedule.runs if one.job == job.id and one.id not in ending]
        if job.spec.watch or job.spec.grant:
            own = [one for one in own if not _is_held(snapshot, teams, mail.get(one.message or ""))]
        actions += _start_next(snapshot.now, job, own)
        actions += _take_slot(snapshot.now, job, own)
    return actions


def _is_held(snapshot: Snapshot, teams: Teams, report: Message | None) -> bool:
    """Whether it waits for a session to open, which may take days."""
    if report is None or report.state is not State.QUEUED:
        return False
    return isinstance(locate(snapshot, teams, report.to), Obstacle)


def _take_slot(now: float, job: Job, own: list[Run]) -> Iterator[Action]:
    if job.next_at is None or job.paused:
        return
    yield Linger(Phrase("job {name} is waiting for its time", name=job.spec.name), at=job.next_at)
    if job.next_at <= now:
        try:
            due = slots.due(job.spec.timing, job.next_at, now)
        except (LookupError, ValueError, OSError) as error:
            yield Abandon(job, Phrase("its times cannot be worked out: {error}", error=str(error)))
        else:
            yield Fire(job, due, _why_skip(now, job, own))


def _why_skip(now: float, job: Job, own: list[Run]) -> Phrase | None:
    until = job.spec.timing.until
    if until and now > until + _LATE_SECONDS:
        return Phrase("its --until had passed")
    if own and job.spec.overlap is Overlap.SKIP:
        return Phrase("the run before it had not ended")
    if len(own) > _MAX_QUEUED_RUNS:
        return Phrase("{count} runs were already queued", count=_MAX_QUEUED_RUNS)
    return None


def _start_next(now: float, job: Job, own: list[Run]) -> Iterator[Action]:
    if not own or any(one.state is not RunState.PENDING for one in own):
        return
    first = own[0]
    yield Linger(Phrase("job {name} is starting", name=first.name), at=first.due_at)
    if first.due_at and first.due_at > now:
        return
    if first.tries >= _MAX_STARTS:
        yield End(first, Phrase("it was started {count} times and never ran", count=first.tries))
    else:
        yield Start(first, job) if job.spec.watch or job.spec.grant else Tell(first, job)


def _follow(snapshot: Snapshot, one: Run, mail: dict[str, Message]) -> Iterator[Action]:
    schedule = snapshot.schedule
    if one.state is not RunState.RUNNING:
        return
    if one.message:
        yield from _by_its_message(snapshot, one, mail.get(one.message))
    elif one.id in schedule.orphans:
        watch = any(job.id == one.job and job.spec.watch for job in schedule.jobs)
        yield EndOrphan(one, Phrase("its process was killed before it reported"), unreported=not watch)
    elif one.pid:
        yield Linger(Phrase("{name} is running", name=one.name))
    elif one.key in schedule.called_back:
        yield End(one)
    elif one.due_at and one.due_at <= snapshot.now:
        yield End(one, Phrase("nothing has called back with its key"), unreported=True)
    else:
        yield Linger(Phrase("{name} has not called back yet", name=one.name), at=one.due_at)


def _by_its_message(snapshot: Snapshot, one: Run, message: Message | None) -> Iterator[End]:
    dead = snapshot.schedule.dead_mail
    if one.message in dead:
        yield End(one, Phrase("its message was not delivered: {why}", why=dead[one.message] or "-"))
    elif message is None:
        yield End(one)
    elif (
        message.state in (State.SEEN, State.FAILED) and snapshot.now - message.changed_at > _UNHANDLED_SECONDS
    ):
        yield End(one, Phrase("no turn acted on {id}", id=message.id))


def _late_call_backs(snapshot: Snapshot) -> Iterator[Clear]:
    return (
        Clear("overdue", key) for key in snapshot.schedule.called_back if snapshot.has_alert("overdue", key)
    )


def _request(approval: Approval) -> Alert:
    how = Phrase("Run `collabd approve {id}` or `collabd deny {id}`.", id=approval.id)
    if approval.session:
        how = Phrase("Type “approve {id}” or “deny {id}” in its session.", id=approval.id)
    asker = approval.asker or Phrase("A script")
    text = Phrase("{asker} asks for approval: {action} — {how}", asker=asker, action=approval.action, how=how)
    return Alert(kind="approval", cause=approval.id, team=approval.team, session=approval.session, text=text)


def _expiries(snapshot: Snapshot) -> Iterator[Action]:
    for approval in snapshot.schedule.approvals:
        yield Linger(Phrase("approval {id} waits for the user", id=approval.id), at=approval.expires_at)
        if approval.expires_at <= snapshot.now:
            yield Expire(approval)


def _spent_pulses(snapshot: Snapshot, teams: Teams) -> Iterator[Alert]:
    for key in snapshot.schedule.refused_pulses:
        team = teams.by_key(key)
        obstacle = brakes.over_budget(snapshot, key, team.name if team else key or "-", [])
        if obstacle and obstacle.alert:
            yield replace(
                obstacle.alert, text=Phrase("Pulses have stopped: {reason}.", reason=obstacle.reason)
            )
