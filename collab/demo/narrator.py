"""Telling what has happened. Every line is read back from the store."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from collab.i18n import _
from collab.model.mail import Message, State
from collab.model.tasks import TaskState
from collab.model.titles import short_name
from collab.places import Places
from collab.store import Store, alerts, messages, read_store, successions, tasks

Line = tuple[float, str]


class Narrator:
    def __init__(self, places: Places, say: Callable[[float, str], None]) -> None:
        self._places, self._say = places, say
        self._told: set[Line] = set()

    def catch_up(self) -> None:
        db = read_store(self._places)
        try:
            news = set(_lines(db)) - self._told
        finally:
            db.close()
        self._told |= news
        for line in sorted(news):
            self._say(*line)


def _lines(db: Store) -> Iterator[Line]:
    mains = successions.load(db)
    titles = {one.session: one.title for one in mains}
    for one in mains:
        if not one.previous:
            yield one.at, _("{title} is main, by its title.", title=one.title)
    for filed in alerts.raised_since(db, 0):
        if not filed.alert.standing:
            yield filed.raised_at, _("Inbox: {text}", text=filed.alert.text)
    for message in messages.newest(db, 1000):
        yield from _message_lines(db, message, titles)
    for task in tasks.changed_since(db, 0):
        if task.state is TaskState.ACCEPTED:
            yield task.changed_at, _("{id} is accepted: {title}", id=task.id, title=task.title)


def _message_lines(db: Store, message: Message, titles: dict[str, str]) -> Iterator[Line]:
    text = messages.body(db, message, 400).partition("\n")[0]
    sender, role = message.sender.label, short_name(message.to.role or "")
    for event in messages.events(db, message):
        if event.state is State.HANDLED:
            reader = titles.get(event.session or "") or role or (event.session or "")[-8:]
            yield (
                event.at,
                _(
                    "{reader} took a turn on {id} from {sender}: {text}",
                    reader=reader,
                    id=message.id,
                    sender=sender,
                    text=text,
                ),
            )
