"""What `approval`, `approve` and `deny` share."""

from __future__ import annotations

import time
from argparse import Namespace

from collab import wake
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._words import blank_password, text_of
from collab.errors import CollabError
from collab.host import last_turn
from collab.host.environment import own_session
from collab.i18n import _
from collab.model.approvals import Approval, ApprovalState
from collab.schedule import assent, consent
from collab.store import open_store


def approval_data(approval: Approval, now: float) -> dict[str, object]:
    names = ("id", "action", "asker", "session", "run", "asked_at", "expires_at", "decided_at", "decided_in")
    return {"state": approval.state_at(now), **{name: getattr(approval, name) for name in names}}


def verdict_arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_("the approval's id"))
    parser.add_argument("--reason", type=text_of(1000), metavar="TEXT", help=_("passed on to the asker"))


def give_verdict(args: Namespace, verdict: ApprovalState) -> None:
    blank_password(args, "reason")
    db, now, session = open_store(args.places), time.time(), own_session()
    approval = consent.find(db, args.id)
    if session and verdict is ApprovalState.APPROVED and approval.state_at(now) is ApprovalState.ASKED:
        _require_users_word(args, approval, session)
    with db:
        approval = consent.find(db, args.id)
        if (state := approval.state_at(now)) is not ApprovalState.ASKED:
            raise CollabError(
                _(
                    "Approval {id} is already {state}. Nothing was changed.",
                    id=approval.id,
                    state=state.phrase,
                )
            )
        consent.settle(db, approval, verdict, now, session, args.reason or "")
    wake.summon(args.places)
    lines = [
        _(
            "Approval {id} is {state}: {action}",
            id=approval.id,
            state=verdict.phrase,
            action=approval.action,
        )
    ]
    if session and session == approval.session and verdict is ApprovalState.APPROVED:
        lines.append(_("Run `collabd approval use {id}`, and do it only if that succeeds.", id=approval.id))
    report(args, approval_data(consent.find(db, args.id), now), *lines)


def _require_users_word(args: Namespace, approval: Approval, session: str) -> None:
    if approval.id not in assent.approved_in(last_turn.users_words(args.places.home, session)):
        raise CollabError(
            _(
                "Only the user can approve, and their latest message here does not approve {id}."
                " It is still waiting; ask them to type “approve {id}” and nothing else.",
                id=approval.id,
            )
        )
