from __future__ import annotations

import time
from argparse import Namespace

from collab.caller import Caller
from collab.commands import always
from collab.commands._bodies import read_body
from collab.commands._messages import state_line
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._sending import (
    await_all,
    check_outcome,
    conclude,
    drafts_for,
    one_or_all,
    sending_arguments,
    submit,
)
from collab.commands._spans import parse_span
from collab.i18n import Phrase, _
from collab.model.mail import Kind, Message, State
from collab.store import Store, messages, open_store

SUMMARY = Phrase("Ask a role a question, which stays open until it is answered")
EXAMPLES = ('ask 后端 "Which port does the API use?"', 'ask main "Ship it?" --wait 30m')
bus_only = always


def arguments(parser: Parser) -> None:
    parser.add_argument("to", metavar="TO", help=_("main, a worker, all, or a session id"))
    sending_arguments(parser)
    parser.add_argument(
        "--deadline",
        type=parse_span,
        default=3600,
        metavar="SPAN",
        help=_("be told if it has no answer by then (1h)"),
    )


def run(args: Namespace) -> None:
    body = read_body(args)
    caller = Caller(args.places, open_store(args.places), args.team, also=args.to)
    drafts = drafts_for(args, caller, caller.recipients(args.to), body, Kind.QUESTION)
    for draft in drafts:
        draft.due_at = time.time() + args.deadline
    ids = submit(caller, drafts)
    if args.wait:
        _print_answers(args, caller, ids)
    else:
        conclude(args, caller, ids)


def _print_answers(args: Namespace, caller: Caller, ids: list[str]) -> None:
    db = caller.db

    def has_answer(question: Message) -> bool:
        return messages.answer_to(db, question.id) is not None

    questions = await_all(args, caller, ids, has_answer)
    rows: list[dict[str, object]] = []
    lines = []
    for question in questions:
        answer = messages.answer_to(db, question.id)
        text = _take(db, answer) if answer else None
        provisional = bool(answer and answer.kind is Kind.PROVISIONAL)
        rows.append({"id": question.id, "state": question.state, "answer": text, "provisional": provisional})
        if len(questions) > 1 or not text:
            lines.append(state_line(question, question.reason))
        if text:
            lines.append(text)
    report(args, one_or_all(rows), *lines)
    check_outcome(questions, has_answer)


def _take(db: Store, answer: Message) -> str:
    """An agent that reads the answer here must not be woken for it as well."""
    why, now = Phrase("`ask --wait` printed it"), time.time()
    with db:
        if answer.state is State.QUEUED and messages.update(db, answer, now, State.SEEN, why):
            messages.update(db, messages.reread(db, [answer])[0], now, State.HANDLED, why)
    return messages.body(db, answer)
