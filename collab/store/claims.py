"""When titles became claims."""

from __future__ import annotations

from msgspec.structs import astuple

from collab.model.roles import Claim
from collab.store import Store


def load(db: Store) -> dict[str, Claim]:
    return {
        session: Claim(role, at, bool(aside))
        for session, role, at, aside in db.execute("SELECT * FROM claims")
    }


def save(db: Store, session: str, claim: Claim) -> None:
    # A tick that looked before `role set` must not bring back the claim that it set aside.
    db.execute(
        """INSERT INTO claims VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET role = ?2, at = ?3,
            set_aside = ?4 OR (set_aside AND role = ?2 AND at = ?3)""",
        (session, *astuple(claim)),
    )
