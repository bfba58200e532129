"""Where the person is notified, and what has been sent there."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from collab.i18n import Phrase
from collab.model.alerts import Level


class NotificationState(StrEnum):
    TRYING = "trying"
    SENT = "sent"
    FAILED = "failed"
    # The machine has no desktop.
    ABSENT = "absent"
    DIGEST = "digest"


class Notification(Struct, frozen=True):
    serial: int
    channel: str
    # The alert's id, which is the same when a cause comes back.
    item: str
    level: Level
    outcome: NotificationState
    at: float
    attempts: int


class Channel(Struct, frozen=True):
    """`key` and `name` may be stored and shown. `url` is a secret, and is None for the desktop."""

    key: str
    name: Phrase
    url: str | None

    def __repr__(self) -> str:
        return f"<Channel {self.name}>"
