from __future__ import annotations

from argparse import Namespace

from collab.commands import always
from collab.commands._messages import message_data, state_line
from collab.commands._output import report
from collab.commands._tables import clip
from collab.i18n import Phrase, _
from collab.model.mail import State
from collab.store import messages, read_store

SUMMARY = Phrase("List the mail that will not be delivered unless it is retried")
EXAMPLES = ("dead",)
bus_only = always


def run(args: Namespace) -> None:
    db = read_store(args.places)
    letters = [(m, messages.body(db, m, 200)) for m in messages.open_messages(db) if m.state is State.DEAD]
    lines = [
        line
        for message, start in letters
        for line in (state_line(message, message.reason), f"  {clip(start, 90)}")
    ]
    closing = (
        _("`collabd retry ID` sends one again; `collabd cancel ID` drops it.")
        if letters
        else _("No dead letters.")
    )
    report(args, [message_data(*letter) for letter in letters], *lines, closing)
