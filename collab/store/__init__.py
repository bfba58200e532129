"""The SQLite store. Only this package knows SQL."""

from __future__ import annotations

import os
import sqlite3
import time

from collab.errors import CollabError
from collab.files import create_private
from collab.i18n import _
from collab.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

FORMAT_VERSION = 1
_SCHEMA_DIR = os.path.join(os.path.dirname(__file__), "schema")
# Writers hold the store for milliseconds, so a wait this long means that something is wrong.
_BUSY_SECONDS = 10
# A little over the 1,000 pages at which SQLite makes a checkpoint by itself.
_LONG_WAL_BYTES = 4_500_000


class Store(sqlite3.Connection):
    """`with db:` is one write transaction. Inner `with` blocks join the outer one."""

    _depth = 0

    def __enter__(self) -> Store:
        if not self._depth:
            self.execute("BEGIN IMMEDIATE")
        self._depth += 1
        return self

    def __exit__(self, kind: type[BaseException] | None, *_rest: object) -> None:  # type: ignore[override]
        self._depth -= 1
        if self._depth:
            return
        try:
            if kind is None:
                self.commit()
        finally:
            self.rollback()


def named_rows(db: Store, query: str, values: Sequence[object]) -> list[dict[str, Any]]:
    found = db.execute(query, values)
    names = [column[0] for column in found.description]
    return [dict(zip(names, row, strict=True)) for row in found]


def open_store(places: Places) -> Store:
    if not os.path.isdir(places.home):
        raise CollabError(_("There is no host home at {home}. Name it with --home.", home=places.home))
    places.create()
    # SQLite gives its -wal and -shm files the mode of this one.
    create_private(places.store)
    db = _connect(places.store)
    if not _format_of(db):
        _use_wal(db)
        _create(db)
    _rewind_wal(db, f"{places.store}-wal")
    return db


def read_store(places: Places) -> Store:
    """A connection that cannot write. Where no store exists yet, it reads as an empty one."""
    db = _connect(places.store if os.path.exists(places.store) else ":memory:")
    if not _format_of(db):
        db.close()
        db = _connect(":memory:")
        _create(db)
    db.execute("PRAGMA query_only = ON")
    return db


def _connect(path: str) -> Store:
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, factory=Store)
    db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")
    return db


def _format_of(db: Store) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise CollabError(_("A newer collabd wrote this store. It is unchanged; install that version again."))
    return version


def _use_wal(db: Store) -> None:
    # Two first users can each hold a read lock that the other must break, and SQLite then fails at once.
    for _attempt in range(_BUSY_SECONDS * 100):
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.01)
    db.execute("PRAGMA journal_mode = WAL")


def _rewind_wal(db: Store, path: str) -> None:
    """SQLite starts its log again at a write that follows a checkpoint, and forgets the checkpoint when its
    last user exits. So processes that each write once, as hooks do, would add to the log for ever."""
    if os.path.exists(path) and os.path.getsize(path) > _LONG_WAL_BYTES:
        db.executescript("PRAGMA journal_size_limit = 0; PRAGMA wal_checkpoint(PASSIVE)")


def _create(db: Store) -> None:
    with db:
        if _format_of(db):
            return
        for name in sorted(os.listdir(_SCHEMA_DIR)):
            with open(os.path.join(_SCHEMA_DIR, name), encoding="utf-8") as file:
                # executescript() would commit, and let a second creator in.
                for statement in file.read().split(";\n"):
                    db.execute(statement)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
