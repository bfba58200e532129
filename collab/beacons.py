"""A light that one process keeps on while it lives, and that any other can see at once.

It is SQLite's exclusive lock on an empty file. The system drops it when the process dies, and unlike
filelock it costs `send` no import. Lookers take shared locks, so they never mistake each other for it.
"""

from __future__ import annotations

import os
import sqlite3
import zlib

from collab.files import create_private
from collab.places import Places

# On Windows, SQLite before 3.50.4 can take another looker for a moment's exclusive lock.
_LOOK_SECONDS = 0.05 if os.name == "nt" and sqlite3.sqlite_version_info < (3, 50, 4) else 0


class Beacon:
    def __init__(self, path: str) -> None:
        self._path = path
        self._held: sqlite3.Connection | None = None

    def light(self) -> bool:
        create_private(self._path)
        self._held = self._held or self._try("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE", patience=0.2)
        return self._held is not None

    def put_out(self) -> None:
        if self._held:
            self._held.close()
            self._held = None

    def is_lit(self) -> bool:
        if not os.path.exists(self._path):
            return False
        look = self._try("PRAGMA schema_version", patience=_LOOK_SECONDS)
        if look:
            look.close()
        return look is None

    def _try(self, script: str, patience: float) -> sqlite3.Connection | None:
        connection = sqlite3.connect(self._path, timeout=patience, isolation_level=None)
        try:
            connection.executescript(script)
        except sqlite3.OperationalError as error:
            connection.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return None
        return connection


def of_tick(places: Places) -> Beacon:
    """Lit while a tick lingers and will deliver what is sent."""
    return Beacon(os.path.join(places.beacons, "tick"))


def of_waiter(places: Places, session: str) -> Beacon:
    return Beacon(os.path.join(places.beacons, f"waiter-{zlib.crc32(session.encode()):08x}"))


def any_waiter(places: Places) -> bool:
    names = (name for name in os.listdir(places.beacons) if name.startswith("waiter-"))
    return any(Beacon(os.path.join(places.beacons, name)).is_lit() for name in names)
