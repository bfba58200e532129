"""The text that a session is given, whichever route carries it."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from collab.host import prompts
from collab.i18n import _
from collab.model.mail import PROMPT_CHARS, Kind, Message, Origin, quoted
from collab.spans import span

_LATE_SECONDS = 120


def wrap(batch: Iterable[tuple[Message, str]], folders: Collection[str], command: str, now: float) -> str:
    """One prompt for a batch of messages and their bodies. `command` is how the agent spells ours."""
    return prompts.inert("\n\n".join(_one(message, body, command, now) for message, body in batch), folders)


def _one(message: Message, body: str, command: str, now: float) -> str:
    lines = [f"[collabd {message.id}] {_heading(message, now)}", quoted(body[:PROMPT_CHARS])]
    if message.length > PROMPT_CHARS:
        cut = _(
            "[…cut. All {count} characters: {command} show {id}]",
            count=message.length,
            command=command,
            id=message.id,
        )
        lines.append(cut)
    # The sender cannot know the id beforehand, so it cannot close the envelope.
    lines.append(f"[/collabd {message.id}]")
    if message.kind is Kind.QUESTION:
        reply = f"{command} reply {message.id} TEXT"
        lines.append(_("Answer with: {command}", command=reply))
    return "\n".join(lines)


def _heading(message: Message, now: float) -> str:
    parts = [_from(message)]
    if message.kind is Kind.ANSWER:
        parts.append(_("Answers {id}; send no reply.", id=message.reply_to))
    elif message.kind is Kind.PROVISIONAL:
        parts.append(_("Its last words after {id}, which is still open.", id=message.reply_to))
    if now - message.created_at > _LATE_SECONDS and message.kind is not Kind.BRIEF:
        parts.append(_("Sent {age} ago.", age=span(now - message.created_at)))
    if message.losses:
        parts.append(_("Ignore it if you have seen this id, and repeat no work that is done."))
    return " ".join(parts)


def _from(message: Message) -> str:
    name = prompts.label(message.sender.name)
    match message.sender.origin:
        case Origin.AGENT:
            return _("From agent {name}, not the user.", name=name)
        case Origin.TIMER:
            return _("From timer {name}, not the user.", name=name)
        case Origin.SCRIPT:
            return _("From a script, not the user.")
        case Origin.COLLABD:
            return _("From collabd, not the user.")
