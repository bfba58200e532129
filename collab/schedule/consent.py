"""An approval is for one stated action, is used once, and expires to no."""

from __future__ import annotations

import os
import unicodedata

from msgspec.structs import replace

from collab.errors import CollabError
from collab.i18n import Phrase, _
from collab.model.approvals import Approval, ApprovalState
from collab.model.jobs import Run, RunState
from collab.model.mail import Address, Draft, Sender
from collab.store import Store, approvals, messages, runs

_MAX_OPEN = 20
# One that is given at the last moment can still be used.
_USABLE_SECONDS = 3600


def find(db: Store, typed: str) -> Approval:
    wanted = f"p-{unicodedata.normalize('NFKC', typed).lower().strip().removeprefix('p-')}"
    approval = approvals.get(db, wanted) if wanted.isascii() else None
    if not approval:
        raise CollabError(_("There is no approval {id}. `collabd approval list` shows them.", id=typed[:80]))
    return approval


def ask(
    db: Store, asker: Sender, team: str, action: str, run: Run | None, now: float, seconds: float
) -> Approval:
    """Asking again for the same action gives the request that is open."""
    with db:
        waiting = [one for one in approvals.asked(db) if one.team == team and one.expires_at > now]
        if same := next(
            (one for one in waiting if (one.session, one.action) == (asker.session, action)), None
        ):
            return same
        if len(waiting) >= _MAX_OPEN:
            raise CollabError(_("{count} approvals already wait. Nothing was stored.", count=len(waiting)))
        run = run and runs.get(db, run.id)
        paused = run and runs.move(db, run, RunState.AWAITING, now)
        approval = Approval(
            id=f"p-{os.urandom(4).hex()}",
            team=team,
            role=asker.role,
            session=asker.session,
            asker=asker.name,
            action=action,
            run=paused.id if paused else None,
            asked_at=now,
            expires_at=now + seconds,
        )
        approvals.save(db, approval)
    return approval


def settle(
    db: Store,
    approval: Approval,
    verdict: ApprovalState,
    now: float,
    session: str | None = None,
    reason: str = "",
) -> bool:
    """Decide it, tell the asker and resume its run. False if it has been decided already."""
    with db:
        if approvals.get(db, approval.id) != approval or approval.state is not ApprovalState.ASKED:
            return False
        usable = max(approval.expires_at, now + _USABLE_SECONDS) if verdict is ApprovalState.APPROVED else now
        approvals.save(
            db, replace(approval, state=verdict, decided_at=now, decided_in=session, expires_at=usable)
        )
        message = None
        if approval.session:
            to = Address(approval.team, approval.role, None if approval.role else approval.session)
            # A session that has recorded the verdict itself needs no turn to learn it.
            if session != approval.session:
                message = messages.add(db, Draft(to, _verdict_text(approval, verdict, reason)), now)
        _resume(db, approval, verdict, message, now)
    return True


def _verdict_text(approval: Approval, verdict: ApprovalState, reason: str) -> str:
    if verdict is ApprovalState.APPROVED:
        advice = _("Run `collabd approval use {id}`, and do it only if that succeeds.", id=approval.id)
    else:
        advice = _("Do not do it.")
    heading = _(
        "Approval {id} is {state}: {action}",
        id=approval.id,
        state=verdict.phrase,
        action=approval.action,
    )
    return "\n".join(filter(None, [heading, reason, advice]))


def _resume(db: Store, approval: Approval, verdict: ApprovalState, message: str | None, now: float) -> None:
    run = runs.get(db, approval.run)
    if run and run.state is RunState.AWAITING and not any(one.run == run.id for one in approvals.asked(db)):
        detail = Phrase("approval {id}: {state}", id=approval.id, state=verdict.phrase)
        runs.move(db, run, RunState.RUNNING, now, message=message or run.message, detail=detail)


def use(db: Store, typed: str, sender: Sender, action: str | None, now: float) -> Approval:
    with db:
        approval = find(db, typed)
        if (state := approval.state_at(now)) is not ApprovalState.APPROVED:
            raise CollabError(
                _("Approval {id} is {state}. Do not act on it.", id=approval.id, state=state.phrase)
            )
        holds_role = approval.role and (sender.team, sender.role) == (approval.team, approval.role)
        if action not in (None, approval.action) or not (holds_role or sender.session == approval.session):
            raise CollabError(
                _(
                    "Approval {id} is only for {asker}, and only for this: {action}",
                    id=approval.id,
                    asker=approval.asker or _("a script"),
                    action=approval.action,
                )
            )
        used = replace(approval, state=ApprovalState.USED)
        approvals.save(db, used)
    return used
