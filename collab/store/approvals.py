"""Requests for the user's approval."""

from __future__ import annotations

import msgspec

from collab.model.approvals import Approval
from collab.store import Store, named_rows

_COLUMNS = Approval.__struct_fields__


def save(db: Store, approval: Approval) -> None:
    db.execute(
        f"INSERT OR REPLACE INTO approvals ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})",
        msgspec.structs.astuple(approval),
    )


def _select(db: Store, clauses: str, *values: object) -> list[Approval]:
    return msgspec.convert(named_rows(db, f"SELECT * FROM approvals {clauses}", values), list[Approval])


def get(db: Store, approval_id: str) -> Approval | None:
    return next(iter(_select(db, "WHERE id = ?", approval_id)), None)


def asked(db: Store) -> list[Approval]:
    return _select(db, "WHERE state = 'asked' ORDER BY asked_at")


def since(db: Store, at: float) -> list[Approval]:
    return _select(db, "WHERE asked_at >= ? OR state = 'asked' ORDER BY asked_at", at)
