"""Mail that collabd writes itself. Each has a key, so that asking for it in every pass sends it once."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, Enqueue, Move
from collab.decide.snapshot import Snapshot
from collab.i18n import Phrase
from collab.model.mail import Address, Draft, Kind, Message, Origin, State
from collab.spans import DAY

# A notice whose key starts so is news only while its rule still asks for it.
_WHILE = "while "
_KEPT_SECONDS = 7 * DAY


def notice(
    to: Address,
    text: str,
    key: str,
    now: float,
    *,
    quiet: bool = False,
    kind: Kind = Kind.NOTE,
    not_before: float = 0,
) -> Enqueue:
    """One for a session that never opens again does not wait for ever."""
    expires_at = now + _KEPT_SECONDS if to.session else None
    return Enqueue(
        Draft(to, text, key=key, quiet=quiet, kind=kind, expires_at=expires_at, not_before=not_before)
    )


def withdraw(message: Message) -> Move:
    """Its key is freed if no one has read it, so that it can be sent should its cause come back."""
    key = None if message.state is State.QUEUED and message.kind is not Kind.NUDGE else message.key
    return Move(message, State.DEAD, Phrase("it is no longer needed"), {"open": False, "key": key})


def outdated(snapshot: Snapshot, mail: list[Message], actions: list[Action]) -> Iterator[Move]:
    if snapshot.roles_unknown or snapshot.uncertain:
        return
    wanted = {action.draft.key for action in actions if isinstance(action, Enqueue)}
    for message in mail:
        ours = message.sender.origin is Origin.COLLABD and (message.key or "").startswith(_WHILE)
        if ours and message.state is State.QUEUED and message.key not in wanted:
            yield withdraw(message)
