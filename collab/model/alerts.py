"""What the person is told."""

from __future__ import annotations

import zlib
from enum import StrEnum

import msgspec

from collab.i18n import Phrase


class Level(StrEnum):
    ALERT = "alert"
    NOTIFY = "notify"
    DIGEST = "digest"
    SILENT = "silent"

    @property
    def is_pressing(self) -> bool:
        return self in (Level.ALERT, Level.NOTIFY)


class Alert(msgspec.Struct, frozen=True, kw_only=True):
    """One item for the inbox. There is one at a time for each kind and cause."""

    kind: str
    cause: str
    text: Phrase
    team: str = ""
    # The session that the person should open.
    session: str | None = None
    level: Level = Level.ALERT
    # A standing alert is raised by every pass while its cause lasts, and cleared by the first that does not.
    standing: bool = True
    # How long a cause that often clears by itself may last before the person is disturbed.
    patience: float = 0

    @property
    def id(self) -> str:
        return f"a-{zlib.crc32(f'{self.kind} {self.cause}'.encode()):08x}"


class Filed(msgspec.Struct, frozen=True):
    """An alert as the store holds it."""

    serial: int
    alert: Alert
    raised_at: float
    dismissed: bool = False
    cleared_at: float | None = None
