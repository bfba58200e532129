"""Which inbox items the person is notified of now: each once on each channel."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from collab.decide.actions import Action, Linger
from collab.decide.chores import Defer, Notify
from collab.decide.snapshot import Snapshot
from collab.i18n import Phrase
from collab.model.alerts import Alert, Filed, Level
from collab.model.notifications import Channel, Notification, NotificationState

_NOTIFIER_FAILED = "notifier-failed"
_ITEMS_AT_ONCE = 3
# The first is longer than a send can take. After the last, a tick that runs anyway tries at that interval.
_RETRY_SECONDS = (60, 300, 900, 3600)
# A cause that clears and comes back is told again only after this, if it is still there.
_REPEAT_SECONDS = 3600


def notify(snapshot: Snapshot, raised: list[Alert]) -> list[Action]:
    channels = snapshot.config.notify.channels()
    if snapshot.paused or not channels or not snapshot.inbox:
        return []
    actions: list[Action] = []
    ready: list[Filed] = []
    room, begun = _room(snapshot), {sent.serial for sent in snapshot.notifications.recent}
    for item in _pressing(snapshot, raised):
        counts = item.serial not in begun and item.alert.level is Level.NOTIFY
        if item.serial not in begun and (at := _ripe_at(snapshot, item)) > snapshot.now:
            actions.append(Linger(Phrase("an alert may still clear by itself"), at=at))
        elif counts and room <= 0:
            actions.append(Defer(item))
        else:
            room -= counts
            ready.append(item)
    for channel in channels:
        actions += _on_channel(snapshot, channel, ready)
    return actions


def _pressing(snapshot: Snapshot, raised: list[Alert]) -> Iterator[Filed]:
    """Filed items whose cause is still there, in their present words."""
    fresh = {alert.id: alert for alert in raised}
    for item in snapshot.inbox:
        alert = item.alert
        lasts = not alert.standing or alert.id in fresh or alert.kind == _NOTIFIER_FAILED
        if lasts and not item.dismissed and alert.level.is_pressing:
            yield replace(item, alert=fresh.get(alert.id, alert))


def _room(snapshot: Snapshot) -> int:
    """How many more notifications may go now. Alerts do not count."""
    past, settings = snapshot.notifications, snapshot.config.notify
    if settings.is_quiet(past.time_of_day):
        return 0
    midnight = snapshot.now - past.time_of_day
    today = (
        sent for sent in past.recent if sent.at >= midnight and sent.outcome is not NotificationState.DIGEST
    )
    return settings.per_day - len({sent.serial for sent in today if sent.level is Level.NOTIFY})


def _ripe_at(snapshot: Snapshot, item: Filed) -> float:
    past = snapshot.notifications
    app_is_open = snapshot.engines or any(session.is_open for session in snapshot.sessions.values())
    if not (past.tick_lingers or app_is_open):
        return 0
    earlier = (p.at + _REPEAT_SECONDS for p in past.recent if p.item == item.alert.id and item.alert.standing)
    return max([item.raised_at + item.alert.patience if item.alert.patience else 0, *earlier])


def _on_channel(snapshot: Snapshot, channel: Channel, items: list[Filed]) -> Iterator[Action]:
    history = {p.serial: p for p in snapshot.notifications.recent if p.channel == channel.key}
    # A channel is not told of its own failure, and two that fail must not keep each other's alert alive.
    owed = [item for item in items if (item.alert.kind, item.alert.cause) != (_NOTIFIER_FAILED, channel.key)]
    unsent = [
        history[item.serial]
        for item in owed
        if item.serial in history
        and history[item.serial].outcome in (NotificationState.TRYING, NotificationState.FAILED)
    ]
    own_alerts = {item.serial for item in owed if item.alert.kind == _NOTIFIER_FAILED}
    if any(
        (p.outcome is NotificationState.FAILED or p.attempts > 1) and p.serial not in own_alerts
        for p in unsent
    ):
        yield _failure(channel)
    for sent in unsent:
        if sent.attempts <= len(_RETRY_SECONDS):
            yield Linger(
                Phrase("a notification has not reached {channel}", channel=channel.name), at=_retry_at(sent)
            )
    again = {sent.serial for sent in unsent if _retry_at(sent) <= snapshot.now}
    due = [item for item in owed if item.serial not in history or item.serial in again]
    for start in range(0, len(due), _ITEMS_AT_ONCE):
        yield Notify(channel, due[start : start + _ITEMS_AT_ONCE])


def _retry_at(sent: Notification) -> float:
    return sent.at + _RETRY_SECONDS[min(sent.attempts, len(_RETRY_SECONDS)) - 1]


def _failure(channel: Channel) -> Alert:
    text = Phrase(
        "Notifications do not reach {channel} in `[notify]`. They stay in the inbox and are tried again;"
        " check it with `collabd notify --test`.",
        channel=channel.name,
    )
    return Alert(kind=_NOTIFIER_FAILED, cause=channel.key, text=text)
