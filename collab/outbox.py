"""Accepting mail."""

from __future__ import annotations

import functools

from collab.errors import CollabError
from collab.files import mentions
from collab.i18n import _
from collab.model.mail import QUEUE_CAP, SMALLEST_QUEUE_CAP, Address, Draft
from collab.places import config_file
from collab.store import Store, messages


def accept(db: Store, draft: Draft, now: float) -> str:
    """Store a message, or find the one that an earlier try stored. It is on disk when this commits."""
    with db:
        if earlier := messages.with_key(db, draft):
            if earlier.to != draft.to or messages.body(db, earlier) != draft.body:
                raise CollabError(
                    _(
                        "The key {key} was used for a different message, {id}. Nothing was stored;"
                        " use a new key.",
                        key=draft.key,
                        id=earlier.id,
                    )
                )
            return earlier.id
        _require_room(db, draft.to)
        return messages.add(db, draft, now)


def _require_room(db: Store, to: Address) -> None:
    bound = messages.queue_bound(db, to, SMALLEST_QUEUE_CAP)
    if bound is None or bound < _queue_cap():
        return
    if (waiting := messages.queue_length(db, to)) >= _queue_cap():
        raise CollabError(
            _(
                "{count} messages already wait for {to}. Nothing was stored; see `collabd inbox`.",
                count=waiting,
                to=to.name,
            )
        )


@functools.cache
def _queue_cap() -> int:
    # Few configs set it, and parsing one would double the time of a `send`.
    if not mentions(config_file(), b"queue"):
        return QUEUE_CAP
    from collab.config import Config
    from collab.errors import Unreadable

    try:
        return Config.load().brakes.queue
    except Unreadable:
        return QUEUE_CAP
