"""The hook ticks that linger or stand by."""

from __future__ import annotations

from collections import namedtuple

from collab.store import Store


class Ticker(namedtuple("Ticker", "engine pid since")):
    engine: int
    pid: int
    since: float


def load(db: Store) -> list[Ticker]:
    return [Ticker(*row) for row in db.execute("SELECT * FROM tickers")]


def add(db: Store, ticker: Ticker) -> None:
    db.execute("INSERT OR REPLACE INTO tickers VALUES (?, ?, ?)", ticker)


def remove(db: Store, pid: int) -> None:
    db.execute("DELETE FROM tickers WHERE pid = ?", (pid,))
