"""The evidence that hooks leave. Events go missing, come late and come twice, so each write is harmless."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable

from collab.host.hooks import Event, Hook
from collab.store import Store


class Signals(
    namedtuple(
        "Signals",
        "session pid port named_at cwd started_at prompted_at stopped_at stops background"
        " asking_at asking heir",
    )
):
    session: str
    pid: int | None
    port: int | None
    named_at: float
    cwd: str
    started_at: float
    prompted_at: float
    stopped_at: float
    # The turns that the last few Stops ended, so that one late Stop does not hide a newer one.
    stops: str
    background: int
    asking_at: float
    asking: str
    # The session that `/clear` made out of this one.
    heir: str | None


def record(db: Store, hook: Hook, pid: int | None, now: float) -> None:
    with db:
        db.execute("INSERT OR REPLACE INTO firings VALUES (?, ?, ?)", (hook.event, pid or 0, now))
        if hook.session and hook.event is not Event.FILE_CHANGED:
            if hook.cleared:
                _pass_on(db, hook.session, pid)
            _name(db, hook, pid, now)
            if not hook.subagent or hook.asking is not None:
                _note(db, hook, now)


def _pass_on(db: Store, heir: str, pid: int | None) -> None:
    db.execute(
        """UPDATE signals SET heir = ?1
        WHERE heir IS NULL AND NOT EXISTS (SELECT 1 FROM signals WHERE heir = ?1)
        AND session = (SELECT session FROM signals WHERE pid = ?2 AND session != ?1
                       ORDER BY named_at DESC)""",
        (heir, pid),
    )


def _name(db: Store, hook: Hook, pid: int | None, now: float) -> None:
    # A Stop may be late, and so may the prompt hook of a `/clear`: neither shows what the process holds now.
    db.execute(
        """INSERT INTO signals (session, pid, port, named_at, cwd) VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET pid = coalesce(?2, pid), port = ?3, named_at = ?4
        WHERE ?6 = 'SessionStart'
            OR (heir IS NULL AND (?6 = 'UserPromptSubmit' OR pid IS NOT coalesce(?2, pid)))""",
        (hook.session, pid, hook.port, now, hook.workspace, hook.event),
    )


def _note(db: Store, hook: Hook, now: float) -> None:
    values: tuple[object, ...] = ()
    if hook.asking is not None:
        # A Notification follows the PermissionRequest, and does not repeat its command.
        changes, values = (
            "asking = iif(?3 = '' AND ?2 - asking_at < 10, asking, ?3), asking_at = ?2",
            (hook.asking,),
        )
    elif hook.event is Event.STOP:
        changes = "stopped_at = ?2, stops = substr(?3 || ' ' || stops, 1, 150), background = ?4"
        values = (hook.turn, hook.background)
    elif hook.event is Event.SESSION_START:
        changes = "started_at = ?2"
    elif hook.event is Event.PROMPT:
        changes = "prompted_at = ?2"
    else:
        return
    db.execute(f"UPDATE signals SET {changes} WHERE session = ?1", (hook.session, now, *values))


def current(db: Store) -> dict[str, Signals]:
    """Sessions that a process has named, and those that `/clear` has replaced."""
    rows = db.execute(
        "SELECT * FROM signals WHERE pid IS NOT NULL UNION SELECT * FROM signals WHERE heir IS NOT NULL"
    )
    return {row[0]: Signals(*row) for row in rows}


def disinherit(db: Store, session: str) -> None:
    """The session is in use again, so its roles no longer pass to the one that `/clear` made of it."""
    db.execute("UPDATE signals SET heir = NULL WHERE session = ?", (session,))


def disown(db: Store, session: str) -> None:
    db.execute("UPDATE signals SET pid = NULL WHERE session = ?", (session,))


def forget_processes(db: Store, pids: Iterable[int], before: float) -> None:
    """Drop what dead processes said, except when each event last fired."""
    for pid in pids:
        db.execute("UPDATE signals SET pid = NULL WHERE pid = ? AND named_at < ?", (pid, before))
        db.execute("DELETE FROM probes WHERE pid = ?", (pid,))
        db.execute(
            "DELETE FROM firings WHERE pid = ?"
            " AND at < (SELECT max(at) FROM firings f WHERE event = firings.event)",
            (pid,),
        )


def last_fired(db: Store) -> dict[str, float]:
    return dict(db.execute("SELECT event, max(at) FROM firings GROUP BY event"))


def doorbells(db: Store) -> dict[int, float]:
    """When each engine process last answered a ring."""
    return dict(db.execute("SELECT pid, at FROM firings WHERE event = ?", (Event.FILE_CHANGED,)))
