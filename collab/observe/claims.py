"""When a title became a claim on a role."""

from __future__ import annotations

from collab.decide.snapshot import Session
from collab.model.roles import Claim
from collab.model.titles import mark_of
from collab.store.signals import Signals


def date_claim(session: Session, known: Claim | None, looked_at: float) -> Claim | None:
    """The session's claim; one with no role if it has lost it; None if it never had one."""
    mark = mark_of(session.title)
    if not mark:
        return known and Claim("", known.at)
    if known and known.role and mark.role.startswith(tuple(known.role + gap for gap in " ([【")):
        # `前端` reworded to `前端 v2` is the same worker, and keeps its tasks and mail.
        return known
    recorded = mark_of(session.reading.title)
    at = session.reading.marked_at if recorded and recorded.role == mark.role else 0
    if known and known.role == mark.role:
        # The transcript can show that the title was lost and taken again between two ticks.
        return known if at <= known.at or session.title != session.reading.title else Claim(mark.role, at)
    if not at or (known and at <= known.at):
        # The desktop's database has no time for a rename. It came after our last look.
        at = max(session.created_at, looked_at)
    return Claim(mark.role, at)


def pass_on_claims(sessions: dict[str, Session], signals: dict[str, Signals]) -> None:
    """`/clear` makes a new, untitled session, which takes over the old one's claim."""
    cleared = (session for session in sessions.values() if session.heir in sessions)
    for old in sorted(cleared, key=lambda session: sessions[session.heir or ""].created_at or float("inf")):
        heir = sessions[old.heir or ""]
        said = signals.get(heir.id)
        if not old.claim or old.claim.at > (heir.created_at or (said.named_at if said else float("inf"))):
            continue
        if not heir.title and not heir.gone:
            heir.title, heir.topic, heir.claim, heir.claimant = old.title, old.topic, old.claim, old.claimant
            heir.cwd, heir.folder = old.cwd, old.folder
        old.claim = None
