"""Questions stay open until they are answered, whoever holds the role by then."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, Enqueue, Linger, Move
from collab.decide.names import sender_of
from collab.decide.own_mail import notice
from collab.decide.snapshot import Activity, Snapshot
from collab.decide.teams import Teams
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import Draft, Kind, Message, State

_READ = (State.SEEN, State.FAILED, State.HANDLED)


def follow_up(snapshot: Snapshot, teams: Teams, mail: list[Message]) -> Iterator[Action]:
    for question in mail:
        if question.kind is Kind.QUESTION and question.state is not State.DEAD:
            yield from _deadline(snapshot, question)
            if question.state in _READ:
                yield from _provisional(snapshot, teams, question)
                yield from _to_successor(snapshot, teams, question)


def _provisional(snapshot: Snapshot, teams: Teams, question: Message) -> Iterator[Action]:
    """A worker that only prints its report is still heard."""
    session = snapshot.session(question.session or "")
    receipt = snapshot.receipt(question)
    if receipt and receipt.closing:
        answer = Draft(
            question.return_address(),
            receipt.closing,
            sender_of(snapshot, teams, session.id),
            kind=Kind.PROVISIONAL,
            key=f"provisional {question.id} {session.id}",
            thread=question.thread or question.id,
            reply_to=question.id,
        )
        yield Enqueue(answer)
    elif receipt and receipt.closing is None and session.activity is Activity.WORKING:
        yield Linger(Phrase("a question is being worked on"), soon=True)


def _to_successor(snapshot: Snapshot, teams: Teams, question: Message) -> Iterator[Action]:
    holder = teams.holder(question.to) if question.to.role and not snapshot.roles_unknown else None
    reader = snapshot.session(question.session or "")
    # A reader that is still at work may be about to reply.
    if holder and holder.session is not reader and reader.activity is not Activity.WORKING:
        why = Phrase("the session that read it was replaced before it answered")
        yield Move(question, State.QUEUED, why, {"session": None, "nudges": 0, "losses": 0})


def _deadline(snapshot: Snapshot, question: Message) -> Iterator[Action]:
    if not question.due_at:
        return
    if snapshot.now < question.due_at:
        yield Linger(Phrase("a question is open"), at=question.due_at)
        return
    text = Phrase(
        "{to} has not answered {id} in time. It stays open; `collabd close {id}` drops it.",
        to=question.to.name,
        id=question.id,
    )
    if asker := question.sender.address():
        yield notice(asker, text.local(), f"while overdue {question.id}", snapshot.now)
    else:
        yield Alert(
            kind="unanswered", cause=question.id, team=question.to.team, session=question.session, text=text
        )
