"""Single numbers that outlive a tick. A fact that was never set is 0."""

from __future__ import annotations

from enum import StrEnum

from collab.store import Store


class Fact(StrEnum):
    # The stamp of the last poke after which a tick found nothing owed.
    SETTLED = "settled"
    LOOKED_AT = "looked_at"
    RELEASED_AT = "released_at"
    RETIRED_AT = "retired_at"
    PRUNED_AT = "pruned_at"
    CLOCK_PID = "clock_pid"


def get(db: Store, fact: Fact) -> float:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (fact,)).fetchone()
    return float(row[0]) if row else 0.0


def put(db: Store, fact: Fact, value: float) -> None:
    if get(db, fact) != value:
        with db:
            db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (fact, value))
