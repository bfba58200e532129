"""Limits that stop a team from spending the night, and the user's quota, on nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from collab.config import Brakes
from collab.decide.snapshot import Session, Snapshot
from collab.decide.targets import Obstacle, blocked
from collab.decide.teams import Teams
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.brakes import Spent, by_timers_alone
from collab.model.mail import Message, Origin
from collab.model.titles import fold

# A lead who talks to several workers at once is allowed this many times the limit with each.
_IN_COMPANY = 5


def may_wake(snapshot: Snapshot, teams: Teams, session: Session) -> bool:
    allowed = snapshot.config.delivery.wake_only
    held = teams.held_by(session.id)
    names = {session.id, *((held[1].key, held[1].name) if held else ())}
    return allowed is None or not names.isdisjoint(map(fold, allowed))


def forbidden(snapshot: Snapshot, teams: Teams, message: Message, target: Session) -> Obstacle | None:
    if may_wake(snapshot, teams, target):
        return None
    reason = Phrase("`wake_only` in the config does not list {session}", session=target.label)
    return blocked("not-allowed", reason, message.to.team, target.id)


def over_budget(snapshot: Snapshot, team: str, name: str, messages: list[Message]) -> Obstacle | None:
    spent = snapshot.spent.get(team, Spent())
    reason = spent_out(spent, snapshot.config.brakes, name, by_timers_alone(messages))
    return blocked("budget", reason, team) if reason else None


def spent_out(spent: Spent, limits: Brakes, team_name: str, for_timer: bool) -> Phrase | None:
    if spent.wakeups >= limits.wakeups_per_day:
        return Phrase(
            "{team} has used its {count} wake-ups for the day; `collabd resume` releases it",
            team=team_name,
            count=limits.wakeups_per_day,
        )
    if for_timer and spent.by_timers >= limits.timer_wakeups_per_day:
        return Phrase(
            "timers have woken {team} {count} times in a day; `collabd resume` releases it",
            team=team_name,
            count=limits.timer_wakeups_per_day,
        )
    return None


def full_queues(snapshot: Snapshot, queued: list[Message]) -> Iterator[Alert]:
    for to, count in Counter(message.to for message in queued).items():
        if count >= snapshot.config.brakes.queue:
            text = Phrase(
                "{count} messages wait for {to}, and `send` refuses more. Open that session,"
                " or use `collabd cancel`.",
                count=count,
                to=to.name,
            )
            yield Alert(kind="queue-full", cause=" ".join(map(str, to)), team=to.team, text=text)


class Breaker:
    """Holds the mail of two sessions that keep answering each other while neither does anything else."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._verdicts: dict[frozenset[str], Obstacle | None] = {}

    def check(self, message: Message, target: Session) -> Obstacle | None:
        if message.sender.origin is not Origin.AGENT or not message.sender.session:
            return None
        pair = frozenset((message.sender.session, target.id))
        if pair not in self._verdicts:
            self._verdicts[pair] = self._judge(pair, message.to.team)
        return self._verdicts[pair]

    def _judge(self, pair: frozenset[str], team: str) -> Obstacle | None:
        sessions = [self._snapshot.session(one) for one in sorted(pair)]
        since = max(self._snapshot.released_at, *(session.reading.worked_at for session in sessions))
        alone = in_all = 0
        last: tuple[str | None, float] = (None, 0)
        for message in self._snapshot.traffic:
            sender = message.sender
            if message.created_at <= since or sender not in pair:
                continue
            if message.recipient not in pair:
                alone = 0
            # A session that writes to itself has no other side to alternate with.
            elif sender != last[0] or (len(pair) == 1 and message.created_at > last[1]):
                alone, in_all, last = alone + 1, in_all + 1, (sender, message.changed_at)
        limit = self._snapshot.config.brakes.exchanges
        if alone < limit and in_all < limit * _IN_COMPANY:
            return None
        reason = Phrase(
            "{one} and {other} keep answering each other and do nothing else; `collabd resume` releases it",
            one=sessions[0].label,
            other=sessions[-1].label,
        )
        return blocked("loop", reason, team, sessions[0].id, cause=" ".join(sorted(pair)))
