"""What has been pushed to the person, as plain data."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from collab.model.alerts import Level


class Outcome(StrEnum):
    TRYING = "trying"
    SENT = "sent"
    FAILED = "failed"
    # The machine has no desktop.
    ABSENT = "absent"
    DIGEST = "digest"


class Pushed(Struct, frozen=True):
    serial: int
    channel: str
    # The alert's id, which is the same when a cause comes back.
    item: str
    level: Level
    outcome: Outcome
    at: float
    attempts: int
