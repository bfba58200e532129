"""Requests for the user's approval."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from collab.i18n import Phrase


class Verdict(StrEnum):
    ASKED = "asked"
    APPROVED = "approved"
    DENIED = "denied"
    EXPIRED = "expired"
    USED = "used"


class Approval(Struct, frozen=True, kw_only=True):
    id: str
    team: str
    role: str | None
    session: str | None
    asker: str
    action: str
    run: int | None = None
    state: Verdict = Verdict.ASKED
    asked_at: float
    expires_at: float
    decided_at: float | None = None
    decided_in: str | None = None


def verdict_name(state: Verdict) -> Phrase:
    return {
        Verdict.ASKED: Phrase("waiting"),
        Verdict.APPROVED: Phrase("approved"),
        Verdict.DENIED: Phrase("denied"),
        Verdict.EXPIRED: Phrase("expired"),
        Verdict.USED: Phrase("used"),
    }[state]
