"""Looking back: the searches and counts behind `log`, `digest` and the board."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from collab.i18n import Phrase
from collab.model.jobs import RunState
from collab.model.mail import Message, State
from collab.model.roles import Succession
from collab.store import Store, messages, successions
from collab.store.phrases import unpack

# SQLite reads the whole of a body to take its start, so longer ones are opened as blobs.
_SHORT_CHARS = 4000
_LONGEST_CHAR_BYTES = 4


class Search(NamedTuple):
    """Each of `words` is in the body or is the id. `sessions` are those that `role` stands for."""

    words: Collection[str] = ()
    role: str | None = None
    sessions: Collection[str] = ()
    states: Collection[State] = ()
    teams: Collection[str] | None = None
    since: float = 0


class Glimpse(NamedTuple):
    """As much of a message as a timeline shows. `way` is who it is from and for, as stored."""

    id: str
    created_at: float
    changed_at: float
    state: str
    kind: str
    # Quiet mail only rides along, so no one is waiting for it.
    awaited: int
    length: int
    start: str
    reason: str | None
    reply_to: str | None
    way: tuple[str, ...]


class Runs(NamedTuple):
    """A job's runs that ended in one state. `detail` is that of the latest."""

    team: str
    name: str
    state: RunState
    times: int
    missed: int
    at: float
    detail: Phrase | None


def search(db: Store, wanted: Search, count: int) -> list[Message]:
    """The newest matches, oldest first."""
    words = [word.casefold() for word in wanted.words]

    def matches(message_id: str, body: str) -> bool:
        folded = body.casefold()
        return all(word in folded or word == message_id for word in words)

    # LIKE would fold only ASCII, and give a meaning to % and _.
    db.create_function("matches", 2, matches)
    tests = {
        "created_at >= ?1": wanted.since,
        "state IN (SELECT value FROM json_each(?2))": wanted.states,
        "team IN (SELECT value FROM json_each(?3))": wanted.teams is not None,
        """(?4 IN (role, sender_role, lower(sender_name), origin)
            OR substr(role, -length(?4) - 1) = '/' || ?4
            OR to_session IN (SELECT value FROM json_each(?5))
            OR sender_session IN (SELECT value FROM json_each(?5)))""": wanted.role,
        "matches(id, (SELECT text FROM bodies WHERE message = seq))": words,
    }
    where = " AND ".join(test for test, applies in tests.items() if applies) or "1"
    states, teams, sessions = (
        json.dumps(list(part or ())) for part in (wanted.states, wanted.teams, wanted.sessions)
    )
    values = (wanted.since, states, teams, wanted.role, sessions, count)
    return messages.select(db, f"WHERE {where} ORDER BY seq DESC LIMIT ?6", *values)[::-1]


def team_keys(db: Store) -> list[str]:
    return [team for (team,) in db.execute("SELECT DISTINCT team FROM messages UNION SELECT team FROM mains")]


def mains(db: Store) -> list[tuple[Succession, Phrase]]:
    """Who became main, and why. The fuller reason is in the alert that announced it."""
    rows = db.execute("SELECT team, raised_at, text FROM alerts WHERE kind = 'main-changed'")
    announced = {(team, at): unpack(text).values.get("why") for team, at, text in rows}

    def why(one: Succession) -> Phrase:
        if isinstance(told := announced.get((one.team, one.at)), Phrase):
            return told
        return Phrase("its title claims main") if one.source == "title" else Phrase("the registry names it")

    return [(one, why(one)) for one in successions.load(db)]


def finished_since(db: Store, state: State, since: float) -> int:
    query = "SELECT count(*) FROM messages WHERE NOT open AND state = ? AND changed_at >= ?"
    return int(db.execute(query, (state, since)).fetchone()[0])


def dropped_since(db: Store, since: float) -> list[tuple[str, int, float, Phrase | None]]:
    """Dead mail that is no longer open, by team and reason. Our own notices are withdrawn all the time."""
    rows = db.execute(
        """SELECT team, count(*), max(changed_at), reason FROM messages
        WHERE NOT open AND state = 'dead' AND changed_at >= ? AND origin != 'collabd'
        GROUP BY team, reason""",
        (since,),
    )
    return [(team, count, at, reason and unpack(reason)) for team, count, at, reason in rows]


def runs_since(db: Store, since: float) -> list[Runs]:
    rows = db.execute(
        """SELECT team, name, state, count(*), sum(missed), max(slot), detail FROM runs
        WHERE slot >= ?1 OR ended_at >= ?1 GROUP BY team, name, state""",
        (since,),
    )
    return [
        Runs(team, name, RunState(state), times, missed, at, detail and unpack(detail))
        for team, name, state, times, missed, at, detail in rows
    ]


def version(db: Store) -> tuple[object, ...]:
    """What changes whenever history grows, read from the ends of tables. All None for an empty store."""
    ends = ("messages", "events", "mains", "alerts", "tasks", "runs", "approvals", "wakeups")
    return tuple(db.execute("SELECT " + ", ".join(f"(SELECT max(rowid) FROM {t})" for t in ends)).fetchone())


@contextmanager
def in_passing(db: Store) -> Iterator[None]:
    """For reading much, once: SQLite's cache would grow by 2 MB, which a lingering tick never gives back."""
    usual = db.execute("PRAGMA cache_size").fetchone()[0]
    db.execute("PRAGMA cache_size = 32")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")


def count_newest(db: Store, most: int) -> int:
    return int(db.execute("SELECT count(*) FROM (SELECT 1 FROM messages LIMIT ?)", (most,)).fetchone()[0])


def glimpses(db: Store, count: int, chars: int, newest: int, newest_chars: int) -> Iterator[Glimpse]:
    """The newest messages, newest first, with the start of each body: a longer one for the `newest`."""
    last = db.execute("SELECT coalesce(max(seq), 0) FROM messages").fetchone()[0]
    rows = db.execute(
        f"""SELECT id, round(created_at, 3), round(changed_at, 3), state, kind, open AND NOT quiet, length,
            iif(length <= {_SHORT_CHARS}, substr(text, 1, iif(seq > ?3, ?4, ?2)), NULL),
            reason, reply_to,
            seq, team, role, to_session, origin, sender_role, sender_session
        FROM messages CROSS JOIN bodies ON message = seq
        -- A notice of ours that was withdrawn unread is no dead letter.
        WHERE NOT (origin = 'collabd' AND state = 'dead' AND NOT open)
        ORDER BY seq DESC LIMIT ?1""",
        (count, chars, last - newest, newest_chars),
    )
    for row in rows:
        glimpse = Glimpse._make((*row[:10], row[11:]))
        yield glimpse if row[7] is not None else glimpse._replace(start=_start_of(db, row[10], chars))


def _start_of(db: Store, seq: int, chars: int) -> str:
    with db.blobopen("bodies", "text", seq, readonly=True) as body:
        return body.read(chars * _LONGEST_CHAR_BYTES).decode(errors="ignore")[:chars]
