"""Requests for the user's approval."""

from __future__ import annotations

from msgspec import Struct

from collab.i18n import Phrase, Worded


class ApprovalState(Worded):
    ASKED = "asked"
    APPROVED = "approved"
    DENIED = "denied"
    EXPIRED = "expired"
    USED = "used"

    @property
    def phrase(self) -> Phrase:
        return Phrase("waiting") if self is ApprovalState.ASKED else super().phrase


class Approval(Struct, frozen=True, kw_only=True):
    id: str
    team: str
    role: str | None
    session: str | None
    asker: str
    action: str
    run: int | None = None
    state: ApprovalState = ApprovalState.ASKED
    asked_at: float
    expires_at: float
    decided_at: float | None = None
    decided_in: str | None = None

    def state_at(self, now: float) -> ApprovalState:
        """Whether or not a tick has run since it expired."""
        lapsed = self.state in (ApprovalState.ASKED, ApprovalState.APPROVED) and self.expires_at <= now
        return ApprovalState.EXPIRED if lapsed else self.state
