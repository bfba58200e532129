"""The two minutes in the morning: what needs the person, and what was done, stuck, missed and spent."""

from __future__ import annotations

import ntpath
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from collab.decide.actions import Hold
from collab.decide.plan import Plan
from collab.host.desktop import link
from collab.i18n import Phrase, _, verbatim
from collab.model.alerts import Filed, Level
from collab.model.approvals import ApprovalState
from collab.model.jobs import RunState
from collab.model.mail import Kind, Message, State
from collab.model.tasks import Task, TaskState
from collab.model.titles import short_name
from collab.spans import DAY, span
from collab.store import Store, alerts, approvals, history, notifications, tasks, wakeups

DEFAULT_SECONDS = DAY
# Mail waits for the end of a turn as a matter of course, and a question for its answer.
_STUCK_MAIL_SECONDS, _STUCK_QUESTION_SECONDS = 300, 1800
# An alert that was over sooner, as while a session restarts, cost nothing worth telling.
_BLIP_SECONDS = 120
_QUOTED_CHARS = 200


class Entry(Struct, frozen=True):
    """One line. `count` is how many things it stands for; `team` is a name."""

    kind: str
    text: Phrase
    team: str
    at: float | None = None
    id: str | None = None
    link: str | None = None
    count: int = 1
    detail: Phrase | None = None


class Digest(Struct):
    since: float
    until: float
    needs: list[Entry]
    done: list[Entry]
    stuck: list[Entry]
    missed: list[Entry]
    cost: list[Entry]

    def sections(self) -> list[tuple[str, str, list[Entry], str]]:
        """Each section's name, heading, entries, and what to say if it has none."""
        return [
            ("needs", _("Needs you"), self.needs, _("Nothing needs you.")),
            ("done", _("Done"), self.done, _("Nothing was finished.")),
            ("stuck", _("Stuck"), self.stuck, _("Nothing is stuck.")),
            ("missed", _("Missed"), self.missed, _("Nothing was missed.")),
            ("cost", _("Cost"), self.cost, _("No session was woken.")),
        ]


def team_name(plan: Plan, key: str) -> str:
    team = plan.teams.by_key(key)
    return team.name if team else " ".join(ntpath.basename(key).split())


def gather(db: Store, plan: Plan, inbox: list[Filed], since: float) -> Digest:
    """What needs the person or is stuck is listed however old it is."""
    look = _Look(db, plan, inbox, since)
    return Digest(
        since,
        plan.snapshot.now,
        needs=[*look.pressing(), *look.asked_approvals()],
        done=[*look.finished_mail(), *look.finished_tasks(), *look.handovers(), *look.finished_runs()],
        stuck=[*look.stuck_tasks(), *look.stuck_mail()],
        missed=[*look.missed_runs(), *look.lapsed(), *look.unseen_alerts()],
        cost=list(look.wakeups()),
    )


class _Look:
    def __init__(self, db: Store, plan: Plan, inbox: list[Filed], since: float) -> None:
        self._db, self._plan, self._inbox, self._since = db, plan, inbox, since
        self._now = plan.snapshot.now
        self._runs = history.runs_since(db, since)

    def pressing(self) -> Iterator[Entry]:
        return (self._of_alert(item) for item in self._inbox if item.alert.level.is_pressing)

    def asked_approvals(self) -> Iterator[Entry]:
        """Those whose alert was dismissed or moved to the digest still wait for the person."""
        shown = {item.alert.cause for item in self._inbox if item.alert.level.is_pressing}
        for one in self._plan.snapshot.schedule.approvals:
            if one.id not in shown and one.expires_at > self._now:
                text = Phrase(
                    "Approval {id} waits for the user: {action}", id=one.id, action=_quote(one.action)
                )
                yield Entry("approval", text, self._team(one.team), one.asked_at, one.id)

    def finished_mail(self) -> Iterator[Entry]:
        handled, answered = (
            history.finished_since(self._db, state, self._since) for state in (State.HANDLED, State.ANSWERED)
        )
        if total := handled + answered:
            detail = Phrase("answered: {count}", count=answered) if answered else None
            yield Entry(
                "mail", Phrase("Messages acted on: {count}", count=total), "", count=total, detail=detail
            )

    def handovers(self) -> Iterator[Entry]:
        for one, why in reversed(history.mains(self._db)):
            if one.previous and one.at >= self._since:
                text = Phrase("Main passed to {title}", title=one.title or one.session)
                yield Entry(
                    "handover", text, self._team(one.team), one.at, link=link(one.session), detail=why
                )

    def finished_tasks(self) -> Iterator[Entry]:
        for task in sorted(tasks.changed_since(self._db, self._since), key=lambda task: -task.changed_at):
            if task.state is TaskState.ACCEPTED:
                yield self._of_task(task, _named(task))
            elif task.state is TaskState.DONE and task.changed_at >= self._since:
                yield self._of_task(task, Phrase("{task}, not yet accepted", task=_named(task)))

    def finished_runs(self) -> Iterator[Entry]:
        for runs in self._runs:
            if runs.state is RunState.DONE:
                text = Phrase("Runs of {name}: {count}", name=runs.name, count=runs.times)
                yield Entry("run", text, self._team(runs.team), runs.at, count=runs.times)

    def stuck_tasks(self) -> Iterator[Entry]:
        for task in self._plan.snapshot.tasks:
            if why := self._obstacle(task):
                yield self._of_task(task, why)

    def stuck_mail(self) -> Iterator[Entry]:
        held = {one.message.id: one.reason for one in self._plan.actions if isinstance(one, Hold)}
        alike: defaultdict[tuple[object, ...], list[Message]] = defaultdict(list)
        for message in self._plan.snapshot.mail:
            if self._is_stuck(message):
                alike[message.to, message.state, held.get(message.id, message.reason)].append(message)
        for first, *rest in alike.values():
            text, why = self._stuck_text(first, len(rest) + 1), held.get(first.id, first.reason)
            team, session = self._team(first.to.team), first.session and link(first.session)
            yield Entry("mail", text, team, first.created_at, first.id, session, len(rest) + 1, why)

    def missed_runs(self) -> Iterator[Entry]:
        for runs in self._runs:
            team, name = self._team(runs.team), runs.name
            if runs.missed:
                text = Phrase(
                    "Slots of {name} that passed with no tick: {count}", name=name, count=runs.missed
                )
                yield Entry("slot", text, team, runs.at, count=runs.missed)
            if runs.state in (RunState.SKIPPED, RunState.FAILED):
                text = (
                    Phrase("Skipped runs of {name}: {count}", name=name, count=runs.times)
                    if runs.state is RunState.SKIPPED
                    else Phrase("Failed runs of {name}: {count}", name=name, count=runs.times)
                )
                yield Entry("run", text, team, runs.at, count=runs.times, detail=runs.detail)

    def lapsed(self) -> Iterator[Entry]:
        for one in approvals.since(self._db, 0):
            undecided = one.state in (ApprovalState.ASKED, ApprovalState.EXPIRED)
            if undecided and self._since <= one.expires_at <= self._now:
                text = Phrase("Approval {id} ran out: {action}", id=one.id, action=_quote(one.action))
                yield Entry("approval", text, self._team(one.team), one.expires_at, one.id)
        for team, count, at, reason in history.dropped_since(self._db, self._since):
            text = Phrase("Messages dropped: {count}", count=count)
            yield Entry("mail", text, self._team(team), at, count=count, detail=reason)

    def unseen_alerts(self) -> Iterator[Entry]:
        """Items that were kept for the digest, and alerts that came and went by themselves."""
        shown = {item.alert.id for item in self._inbox if item.alert.level.is_pressing}
        minor = [item for item in self._inbox if item.alert.level is Level.DIGEST]
        passed = [
            item
            for item in alerts.raised_since(self._db, self._since)
            if item.alert.standing and item.alert.level.is_pressing
            if item.cleared_at and item.cleared_at - item.raised_at >= _BLIP_SECONDS
        ]
        kept = notifications.digest_since(self._db, self._since)
        latest = {item.alert.id: item for item in (*passed, *kept, *minor) if not item.dismissed}
        for item in sorted(latest.values(), key=lambda item: -item.raised_at):
            if item.alert.id not in shown:
                yield self._of_alert(item)

    def wakeups(self) -> Iterator[Entry]:
        for key, spent in wakeups.spent_since(self._db, self._since).items():
            text = Phrase("Wake-ups: {count}", count=spent.wakeups)
            detail = Phrase("by timers: {count}", count=spent.by_timers) if spent.by_timers else None
            yield Entry("wakeups", text, self._team(key), count=spent.wakeups, detail=detail)

    def _obstacle(self, task: Task) -> Phrase | None:
        if task.state is TaskState.BLOCKED:
            return Phrase("{task} is blocked", task=_named(task))
        idle, patience = self._now - task.changed_at, self._plan.snapshot.config.team.idle_minutes * 60
        if idle < patience:
            return None
        if task.is_ready:
            return Phrase(
                "{task} has been ready for {age}, and is not taken", task=_named(task), age=span(idle)
            )
        if task.state is TaskState.DONE:
            return Phrase("{task} has waited {age} for main to accept it", task=_named(task), age=span(idle))
        silent = self._now - self._plan.snapshot.session(task.session or "").written_at
        if task.state is TaskState.RUNNING and silent >= patience:
            age = span(min(idle, silent))
            return Phrase("{task} is taken, but nothing has happened for {age}", task=_named(task), age=age)
        return None

    def _is_stuck(self, message: Message) -> bool:
        if message.state in (State.DEAD, State.FAILED):
            return True
        if message.quiet or message.kind in (Kind.BRIEF, Kind.REMINDER):
            return False
        if message.state is State.HANDLED:
            return self._now >= (message.due_at or message.changed_at + _STUCK_QUESTION_SECONDS)
        return self._now - message.created_at >= _STUCK_MAIL_SECONDS

    def _stuck_text(self, first: Message, count: int) -> Phrase:
        holder = self._plan.teams.holder(first.to)
        to = holder.name if holder else short_name(first.to.name)
        age = span(self._now - first.created_at)
        if first.state is State.DEAD:
            return Phrase("Dead letters for {to}: {count}", to=to, count=count)
        if first.state is State.FAILED:
            return Phrase("Messages whose turn failed in {to}: {count}", to=to, count=count)
        if first.state is State.HANDLED:
            return Phrase("Questions that {to} has left open for {age}: {count}", to=to, age=age, count=count)
        return Phrase("Messages that {to} has not taken up for {age}: {count}", to=to, age=age, count=count)

    def _of_alert(self, item: Filed) -> Entry:
        alert, text = item.alert, item.alert.text
        if item.cleared_at and alert.standing:
            text = Phrase("Over after {age}: {text}", age=span(item.cleared_at - item.raised_at), text=text)
        session = alert.session and link(alert.session)
        return Entry(alert.kind, text, self._team(alert.team), item.raised_at, alert.id, session)

    def _of_task(self, task: Task, text: Phrase) -> Entry:
        session, remark = task.session and link(task.session), _quote(task.remark) if task.remark else None
        return Entry("task", text, self._team(task.team), task.changed_at, task.id, session, detail=remark)

    def _team(self, key: str) -> str:
        return key and team_name(self._plan, key)


def _quote(text: str) -> Phrase:
    return verbatim(text[:_QUOTED_CHARS])


def _named(task: Task) -> Phrase:
    return _quote(f"{task.id} {task.title}")
