"""How whole messages are shown."""

from __future__ import annotations

from argparse import Namespace

from collab.commands._output import say, say_json
from collab.commands._times import moment
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import Message
from collab.store import Store, messages


def message_data(message: Message, body: str) -> dict[str, object]:
    return {
        "id": message.id,
        "state": message.state,
        "reason": message.reason,
        "kind": message.kind,
        "from": message.sender.label,
        "to": message.to.name or None,
        "at": message.created_at,
        "thread": message.thread,
        "reply_to": message.reply_to,
        "body": body,
    }


def show_messages(args: Namespace, db: Store, shown: Message | list[Message]) -> None:
    if args.json:
        if isinstance(shown, Message):
            say_json(message_data(shown, messages.body(db, shown)))
        else:
            say_json([message_data(message, messages.body(db, message)) for message in shown])
        return
    for message in [shown] if isinstance(shown, Message) else shown:
        to = message.to.name or "-"
        way = f"{message.sender.label} → {to}"
        heading = f"{message.id}  {moment(message.created_at)}  {way}  {message.state.phrase.local()}"
        say(heading, messages.body(db, message), "")
    if not shown:
        say(_("No messages."))


def state_line(message: Message, reason: Phrase | None) -> str:
    line = f"{message.id} → {message.to.name}: {message.state.phrase.local()}"
    return f"{line} ({reason.local()})" if reason else line


def find_message(db: Store, typed: str) -> Message:
    wanted = typed.strip().lower()
    message = (
        messages.get(db, wanted if wanted.startswith("m-") else f"m-{wanted}") if wanted.isascii() else None
    )
    if not message:
        raise CollabError(_("There is no message {id}. `collabd log` lists them.", id=typed))
    return message
