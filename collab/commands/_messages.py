"""How whole messages are shown."""

from __future__ import annotations

from argparse import Namespace

from collab.commands._clock import moment
from collab.commands._output import say, say_json
from collab.i18n import _
from collab.mail import Message, state_name
from collab.store import Store, messages


def message_data(message: Message, body: str) -> dict[str, object]:
    return {
        "id": message.id,
        "state": message.state,
        "reason": message.reason,
        "kind": message.kind,
        "from": sender_name(message),
        "to": message.to.role or message.to.session,
        "at": message.created_at,
        "thread": message.thread,
        "reply_to": message.reply_to,
        "body": body,
    }


def sender_name(message: Message) -> str:
    return message.sender.name or message.sender.origin


def show_messages(args: Namespace, db: Store, shown: Message | list[Message]) -> None:
    if args.json:
        if isinstance(shown, Message):
            say_json(message_data(shown, messages.body(db, shown)))
        else:
            say_json([message_data(message, messages.body(db, message)) for message in shown])
        return
    for message in [shown] if isinstance(shown, Message) else shown:
        to = message.to.role or message.to.session
        way = f"{sender_name(message)} → {to}"
        heading = f"{message.id}  {moment(message.created_at)}  {way}  {state_name(message.state)}"
        say(heading, messages.body(db, message), "")
    if not shown:
        say(_("No messages."))
