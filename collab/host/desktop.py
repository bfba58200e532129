"""The desktop app's database, which may be the only place that a title is kept."""

from __future__ import annotations

import functools
import os
import re
import sqlite3
from collections import namedtuple

from collab.errors import cannot_read

_REQUIRED = ("id", "custom_title")
_OPTIONAL = ("cwd", "title", "created_at", "deleted_at", "status", "is_background_automation")
_SCRATCH = r"(?i)/workbuddy(?:[ -]?ai)?/(?:automation-)?\d{4}[\d_-]{4,}[^/]*(?:/|$)"


class Listing(namedtuple("Listing", "cwd title ai_title created_at gone")):
    """`title` is one that the user or an automation set. `gone` is deleted or archived."""

    cwd: str
    title: str
    ai_title: str
    created_at: float
    gone: bool


def path(home: str) -> str:
    return os.path.join(home, "workbuddy.db")


def is_scratch(folder: str) -> bool:
    """The app makes such a folder for each task that the user gives no workspace."""
    return bool(re.search(_SCRATCH, folder))


def link(session: str) -> str:
    from urllib.parse import quote

    return f"workbuddy://chat/{quote(session, safe='')}"


def listings(home: str, session: str | None = None) -> dict[str, Listing]:
    """Every session that the app lists, or only the one named."""
    if not os.path.exists(path(home)):
        return {}
    try:
        return {str(row[0]): _listing(*row[1:]) for row in _rows(path(home), session)}
    except (sqlite3.Error, TypeError, ValueError) as error:
        raise cannot_read(path(home), error) from None


def _rows(file: str, session: str | None) -> list[tuple[object, ...]]:
    # `mode=ro` would leave a -wal file in the host's home. While there is none, `immutable` misses no row.
    if not _is_in_use(file):
        rows = _select(f"{_uri(file)}?immutable=1", session)
        if not _is_in_use(file):
            return rows
    return _select(f"{_uri(file)}?mode=ro", session)


def _is_in_use(file: str) -> bool:
    return any(os.path.exists(file + suffix) for suffix in ("-wal", "-journal"))


def _select(uri: str, session: str | None) -> list[tuple[object, ...]]:
    db = sqlite3.connect(uri, uri=True, timeout=1)
    try:
        db.text_factory = functools.partial(str, errors="replace")
        present = {column[1] for column in db.execute("PRAGMA table_info(sessions)")}
        columns = ", ".join((*_REQUIRED, *(name if name in present else "NULL" for name in _OPTIONAL)))
        where = " WHERE id = ?" if session else ""
        return db.execute(f"SELECT {columns} FROM sessions{where}", (session,) if session else ()).fetchall()
    finally:
        db.close()


def _uri(file: str) -> str:
    """By SQLite's own rules. It refuses what pathlib makes of a file on a network share."""
    path = file.replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return f"file://{path}" if path.startswith("/") else f"file:///{path}"


def _listing(*row: object) -> Listing:
    custom, cwd, title, created, deleted, status, automation = row
    # `title` is the AI's, except in a session that an automation started, where it is the automation's name.
    chosen = custom or (title if automation else "")
    gone = float(str(deleted or 0)) > 0 or str(status).lower() == "archived"
    return Listing(
        str(cwd or ""), str(chosen or "").strip(), str(title or ""), float(str(created or 0)) / 1000, gone
    )
