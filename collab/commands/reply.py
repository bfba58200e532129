from __future__ import annotations

import time
from argparse import Namespace

from collab import outbox, wake
from collab.caller import Caller
from collab.commands import always
from collab.commands._bodies import body_arguments, read_body
from collab.commands._messages import find_message
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.mail import Draft, Kind, Message, Origin, State
from collab.store import Store, messages, open_store

SUMMARY = Phrase("Answer a question, which closes it")
EXAMPLES = ('reply m-1a2b3c4d "Port 8080."',)
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_("the message's id"))
    body_arguments(parser, "ID ")


def run(args: Namespace) -> None:
    body, db = read_body(args), open_store(args.places)
    sender = Caller(args.places, db).sender
    with db:
        asked = find_message(db, args.id)
        answer_id = _earlier_try(db, asked, body)
        if not answer_id:
            draft = Draft(
                asked.return_address(),
                body,
                sender,
                kind=Kind.ANSWER,
                thread=asked.thread or asked.id,
                reply_to=asked.id,
            )
            answer_id = _answer(db, asked, draft)
    wake.summon(args.places)
    report(
        args,
        {"id": answer_id, "state": find_message(db, answer_id).state},
        _("{id} is answered.", id=asked.id),
    )


def _earlier_try(db: Store, asked: Message, body: str) -> str | None:
    earlier = messages.answer_to(db, asked.id)
    if not earlier or earlier.kind is not Kind.ANSWER:
        return None
    if messages.body(db, earlier) != body:
        raise CollabError(
            _(
                "{id} already has an answer, {answer}. Use `collabd send` to add to it.",
                id=asked.id,
                answer=earlier.id,
            )
        )
    return earlier.id


def _answer(db: Store, asked: Message, draft: Draft) -> str:
    is_question = asked.kind is Kind.QUESTION
    if asked.kind is Kind.ANSWER or (not is_question and asked.sender.origin is not Origin.AGENT):
        raise CollabError(_("{id} asks for no answer. Nothing was sent.", id=asked.id))
    if asked.state is State.DEAD or (is_question and not asked.open):
        raise CollabError(_("{id} has been closed. Nothing was sent.", id=asked.id))
    now = time.time()
    if is_question:
        messages.update(db, asked, now, State.ANSWERED)
    if (provisional := messages.answer_to(db, asked.id)) and provisional.state is State.QUEUED:
        messages.update(db, provisional, now, State.DEAD, Phrase("it is no longer needed"), open=False)
    return outbox.accept(db, draft, now)
