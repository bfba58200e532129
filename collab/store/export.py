"""Every row that is worth keeping, as plain data."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from collab.store import Store
from collab.store.phrases import unpack

# What a tick learns again from the host.
CACHES = ("readings", "firings", "probes", "sizes", "tickers", "waiters")
TABLES = (
    *("messages", "bodies", "events", "wakeups", "claims", "mains", "roster", "signals", "alerts", "facts"),
    *("tasks", "needs", "dispatches", "handover_notes", "leases"),
    *("jobs", "sights", "runs", "approvals", "pulse_stops", "pulse_refusals", "pushes"),
)


def _english(packed: str) -> str:
    # A phrase may quote a file name that is not valid Unicode.
    return str(unpack(packed)).encode(errors="backslashreplace").decode()


_PACKED: dict[str, tuple[str, Callable[[Any], object]]] = {
    "messages": ("reason", _english),
    "events": ("detail", _english),
    "alerts": ("text", _english),
    "runs": ("detail", _english),
    "jobs": ("spec", json.loads),
}


def rows(db: Store) -> Iterator[dict[str, object]]:
    """One row at a time, all from the same moment. Writers are not held up."""
    db.execute("BEGIN")
    try:
        for table in TABLES:
            yield from _rows_of(db, table)
    finally:
        db.rollback()


def _rows_of(db: Store, table: str) -> Iterator[dict[str, object]]:
    found = db.execute(f"SELECT '{table}' AS 'table', * FROM {table}")
    names = [column[0] for column in found.description]
    packed, decode = _PACKED.get(table, ("", str))
    for values in found:
        row = dict(zip(names, values, strict=True))
        if row.get(packed):
            row[packed] = decode(row[packed])
        yield row
