"""Messages, their bodies and their histories."""

from __future__ import annotations

import os
from collections import namedtuple
from collections.abc import Sequence

from collab.i18n import Phrase
from collab.model.mail import TRANSITIONS, Address, Draft, Kind, Message, Origin, Sender, State
from collab.store import Store, named_rows
from collab.store.phrases import pack, unpack


class MessageEvent(namedtuple("MessageEvent", "at state session route detail")):
    at: float
    state: State
    session: str | None
    route: str | None
    detail: Phrase | None


def add(db: Store, draft: Draft, now: float) -> str:
    with db:
        while True:
            message_id = f"m-{os.urandom(4).hex()}"
            added = db.execute(
                """INSERT INTO messages (
                    id, team, role, to_session, origin, sender_name, sender_session, sender_team, sender_role,
                    kind, key, urgent, quiet, acp, length, created_at, changed_at, expires_at, not_before,
                    due_at, thread, reply_to
                ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO NOTHING""",
                (
                    *(message_id, *draft.to, *draft.sender, draft.kind, draft.key, draft.urgent, draft.quiet),
                    *(draft.acp, len(draft.body), now, now, draft.expires_at, draft.not_before),
                    *(draft.due_at, draft.thread, draft.reply_to),
                ),
            )
            if added.rowcount:
                db.execute("INSERT INTO bodies VALUES (?, ?)", (added.lastrowid, draft.body))
                if not (draft.to.name):
                    # An answer to a script is only kept, for `--wait` and `trace`.
                    db.execute("UPDATE messages SET state = 'handled', open = 0 WHERE id = ?", (message_id,))
                return message_id


def add_once(db: Store, draft: Draft, now: float) -> str:
    """Store the draft unless its key has been used, and return the id of the message with that key."""
    with db:
        earlier = with_key(db, draft)
        return earlier.id if earlier else add(db, draft, now)


def select(db: Store, clauses: str, *values: object) -> list[Message]:
    return list(map(_message, named_rows(db, f"SELECT messages.* FROM messages {clauses}", values)))


def _message(row: dict[str, str]) -> Message:
    take = row.pop
    origin = Origin(take("origin"))
    return Message(
        to=Address(take("team"), take("role"), take("to_session")),
        sender=Sender(origin, *(take(f"sender_{part}") for part in ("name", "session", "team", "role"))),
        kind=Kind(take("kind")),
        state=State(take("state")),
        reason=unpack(reason) if (reason := take("reason")) else None,
        **row,
    )


def get(db: Store, message_id: str) -> Message | None:
    return next(iter(select(db, "WHERE id = ?", message_id)), None)


def stored(db: Store, message_id: str) -> Message:
    """For an id that the store itself has given."""
    [message] = select(db, "WHERE id = ?", message_id)
    return message


def with_key(db: Store, draft: Draft) -> Message | None:
    if draft.key is None:
        return None
    # A provisional answer is made again by every pass, and its sender's name changes with a handover.
    where = "WHERE key = ? AND team = ? AND origin = ? AND (sender_name = ? OR kind = 'provisional')"
    return next(
        iter(select(db, where, draft.key, draft.to.team, draft.sender.origin, draft.sender.name)), None
    )


def own_keys(db: Store, keys: list[str]) -> dict[str, float]:
    """When collabd itself sent the messages with these keys, for those that it has."""
    marks = ", ".join("?" * len(keys))
    query = f"SELECT key, created_at FROM messages WHERE key IN ({marks}) AND origin = 'collabd'"
    return dict(db.execute(query, keys)) if keys else {}


def open_messages(db: Store) -> list[Message]:
    return sorted(select(db, "INDEXED BY open_messages WHERE open"), key=lambda message: message.seq)


def newest(db: Store, count: int) -> list[Message]:
    return select(db, "ORDER BY seq DESC LIMIT ?", count)[::-1]


def in_thread(db: Store, thread: str) -> list[Message]:
    return select(db, "WHERE thread = ?1 OR id = ?1 ORDER BY seq", thread)


def latest_to(db: Store, team: str, roles: Sequence[str], session: str | None, count: int) -> list[Message]:
    marks = ", ".join("?" * len(roles))
    where = f"WHERE (team = ? AND role IN ({marks})) OR to_session = ? ORDER BY seq DESC LIMIT ?"
    return select(db, where, team, *roles, session, count)[::-1]


def answer_to(db: Store, message_id: str) -> Message | None:
    """The reply, or else the latest provisional answer."""
    where = "WHERE reply_to = ? AND kind IN ('answer', 'provisional') ORDER BY kind, seq DESC LIMIT 1"
    return next(iter(select(db, where, message_id)), None)


_QUEUE = (
    "INDEXED BY open_messages WHERE open AND team = ? AND role IS ? AND to_session IS ? AND state = 'queued'"
)


def queue_length(db: Store, to: Address) -> int:
    return int(db.execute(f"SELECT count(*) FROM messages {_QUEUE}", to).fetchone()[0])


def queue_bound(db: Store, to: Address, least: int) -> int | None:
    """The most that the queue can hold, or None if it is shorter than `least`.

    Only that many are counted, so that a burst is not counted again at each send.
    """
    last = f"SELECT max(seq) FROM messages {_QUEUE}"
    query = f"SELECT ({last}) - seq FROM messages {_QUEUE} ORDER BY seq LIMIT 1 OFFSET ?"
    row = db.execute(query, (*to, *to, least - 1)).fetchone()
    return least + int(row[0]) if row else None


def head_of_queue(db: Store, to: Address) -> Message | None:
    return next(iter(select(db, f"{_QUEUE} ORDER BY seq LIMIT 1", *to)), None)


def any_pending(db: Store) -> bool:
    """Whether anyone's mail is still on its way. Quiet mail only rides along."""
    where = "open AND NOT quiet AND origin != 'collabd' AND state IN ('queued', 'posted')"
    return bool(db.execute(f"SELECT 1 FROM messages INDEXED BY open_messages WHERE {where}").fetchone())


def body(db: Store, message: Message, limit: int | None = None) -> str:
    text: str = db.execute("SELECT text FROM bodies WHERE message = ?", (message.seq,)).fetchone()[0]
    return text[:limit]


def events(db: Store, message: Message) -> list[MessageEvent]:
    rows = db.execute("SELECT * FROM events WHERE message = ? ORDER BY rowid", (message.seq,))
    later = [
        MessageEvent(at, State(state), session, route, detail and unpack(detail))
        for _seq, at, state, session, route, detail in rows
    ]
    return [MessageEvent(message.created_at, State.QUEUED, None, None, None), *later]


def update(
    db: Store, message: Message, now: float, state: State, reason: Phrase | None = None, **columns: object
) -> bool:
    """Move a message, or with its own state change its reason. False if someone else has moved it since."""
    moved = state != message.state
    if moved and state not in TRANSITIONS[message.state]:
        raise ValueError(f"a message cannot go from {message.state} to {state}")
    finished = state is State.ANSWERED or (state is State.HANDLED and message.kind is not Kind.QUESTION)
    changes = {"state": state, "reason": pack(reason), "open": not finished, **columns}
    if moved:
        changes["changed_at"] = now
    with db:
        done = db.execute(
            f"UPDATE messages SET {', '.join(f'{name} = ?' for name in changes)}"
            " WHERE seq = ? AND state = ? AND changed_at = ?",
            (*changes.values(), message.seq, message.state, message.changed_at),
        ).rowcount
        if done and (moved or (reason and reason != message.reason)):
            session = columns.get("session", message.session if state != State.QUEUED else None)
            event = (message.seq, now, state, session, columns.get("route"), pack(reason))
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", event)
    return bool(done)


def reread(db: Store, batch: Sequence[Message]) -> list[Message]:
    marks = ", ".join("?" * len(batch))
    return select(db, f"WHERE seq IN ({marks}) ORDER BY seq", *(message.seq for message in batch))
