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
# About the 1,000 pages at which SQLite would make a checkpoint by itself.
_LONG_WAL_BYTES = 4_000_000
_SETTINGS = f"""
    PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {_LONG_WAL_BYTES}"""


class Store(sqlite3.Connection):
    """`with db:` is one write transaction. Inner `with` blocks join the outer one.

    Only these keep the log short, so a write that a resting tick repeats needs one even if it stands alone.
    """

    path: str
    _depth = 0

    def __enter__(self) -> Store:
        if not self._depth:
            if _wal_bytes(self.path) > _LONG_WAL_BYTES:
                self._checkpoint()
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

    def _checkpoint(self) -> None:
        """Move the log into the database, so that the next write starts the log again and cuts it short.

        It comes before a write, since SQLite forgets a checkpoint when its last user exits. And it holds
        the write lock, since up to SQLite 3.51.2 a commit that races a checkpoint can corrupt the file
        (the "WAL-reset bug"). SQLite's own modes for this go on without the lock if they cannot get it.
        """
        other = _connect(self.path)
        try:
            self.execute("BEGIN IMMEDIATE")
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            self.rollback()
            other.close()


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
    db.path = path
    db.executescript(_SETTINGS)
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


def _wal_bytes(path: str) -> int:
    # Not stat(): once a file's times have been asked for, Linux makes the next flush of it dearer.
    try:
        descriptor = os.open(f"{path}-wal", os.O_RDONLY)
    except OSError:
        return 0
    try:
        return os.lseek(descriptor, 0, os.SEEK_END)
    finally:
        os.close(descriptor)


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
