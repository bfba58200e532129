"""What `send`, `ask`, `reply` and `callback` share."""

from __future__ import annotations

import time
from argparse import Namespace
from collections.abc import Callable

from collab import outbox, processes, wake
from collab.caller import Caller
from collab.clock.own import own_tick, wait_for
from collab.commands._bodies import body_arguments
from collab.commands._messages import state_line
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._spans import parse_span
from collab.errors import CollabError, UsageError, WaitRanOut
from collab.i18n import Phrase, _
from collab.model.mail import ACTED_ON, Address, Draft, Kind, Message, State
from collab.store import messages

WAIT_SECONDS = 600
_MAX_KEY_CHARS = 200


def sending_arguments(parser: Parser, before: str = "TO ") -> None:
    body_arguments(parser, before)
    team_argument(parser)
    add = parser.add_argument
    add("--key", help=_("makes a retry harmless: one message is stored for each key"))
    add("--urgent", action="store_true", help=_("do not wait for the end of a running turn"))
    add("--quiet", action="store_true", help=_("wake no one: go with the next wake-up"))
    add("--expires", type=parse_span, metavar="SPAN", help=_("give up if it is not delivered in this time"))
    add("--thread", metavar="NAME", help=_("group it with other messages"))
    add(
        "--wait",
        type=parse_span,
        nargs="?",
        const=WAIT_SECONDS,
        metavar="SPAN",
        help=_("wait for the outcome (10m)"),
    )


def drafts_for(
    args: Namespace, caller: Caller, recipients: list[Address], body: str, kind: Kind = Kind.NOTE
) -> list[Draft]:
    if args.urgent and args.quiet:
        raise UsageError(_("A message cannot be both --urgent and --quiet."))
    for word in (args.key, args.thread):
        if word is not None and not (word.strip() and len(word) <= _MAX_KEY_CHARS and word.isprintable()):
            raise UsageError(_("A key or thread is 1 to 200 printable characters."))
    return [
        Draft(
            to,
            body,
            caller.sender,
            kind=kind,
            key=args.key and (args.key if len(recipients) == 1 else f"{args.key} {to.role}"),
            urgent=args.urgent,
            quiet=args.quiet,
            expires_at=args.expires and time.time() + args.expires,
            thread=args.thread,
        )
        for to in recipients
    ]


def submit(caller: Caller, drafts: list[Draft]) -> list[str]:
    with caller.db:
        ids = [outbox.accept(caller.db, draft, time.time()) for draft in drafts]
    if all(draft.quiet for draft in drafts):
        wake.poke(caller.places)
    else:
        wake.summon(caller.places)
    return ids


def _is_acted_on(message: Message) -> bool:
    return message.state in ACTED_ON


def conclude(
    args: Namespace, caller: Caller, ids: list[str], done: Callable[[Message], bool] = _is_acted_on
) -> None:
    """Wait if asked to, and say where each message stands."""
    sent = await_all(args, caller, ids, done)
    reasons = [obstacle(caller, message) if not args.wait else message.reason for message in sent]
    rows: list[dict[str, object]] = [
        {"id": m.id, "state": m.state, "reason": reason} for m, reason in zip(sent, reasons, strict=True)
    ]
    report(args, one_or_all(rows), *map(state_line, sent, reasons))
    if args.wait:
        check_outcome(sent, done)


def one_or_all(rows: list[dict[str, object]]) -> dict[str, object]:
    return rows[0] | ({"messages": rows} if len(rows) > 1 else {})


def await_all(
    args: Namespace, caller: Caller, ids: list[str], done: Callable[[Message], bool]
) -> list[Message]:
    deadline = time.monotonic() + (args.wait or 0)
    return [wait_for(caller.places, caller.db, one, deadline - time.monotonic(), done) for one in ids]


def check_outcome(sent: list[Message], done: Callable[[Message], bool]) -> None:
    for message in sent:
        if message.state is State.DEAD:
            raise CollabError(_("{id} will not be delivered.", id=message.id))
    for message in sent:
        if not done(message):
            raise WaitRanOut(_("The wait ran out. {id} is kept; do not send it again.", id=message.id))


def obstacle(caller: Caller, message: Message) -> Phrase | None:
    """Why a message that has just been accepted cannot go yet, as far as that is known."""
    places, db = caller.places, caller.db
    seat, first = caller.seat_of(message.to), messages.head_of_queue(db, message.to)
    if message.state is not State.QUEUED:
        return message.reason
    if wake.is_paused(places):
        return Phrase("collabd is paused")
    if seat and seat.pid and processes.may_exist(seat.pid):
        return first.reason if first and not first.quiet else None
    if first and first.reason and not first.quiet and not (seat and seat.pid):
        return first.reason
    from collab.decide.targets import Obstacle, locate

    target = locate(caller.plan.snapshot, caller.plan.teams, message.to)
    # With nothing open no hook will run, and the person must still be told.
    if (
        isinstance(target, Obstacle)
        and target.alert
        and not target.normal_seconds
        and (plan := own_tick(places, db, deliver=False))
    ):
        target = locate(plan.snapshot, plan.teams, message.to)
    return target.reason if isinstance(target, Obstacle) else None
