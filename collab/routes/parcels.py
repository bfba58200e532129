"""What every route does before and after it carries a batch."""

from __future__ import annotations

from msgspec import Struct

from collab import spelling
from collab.decide.actions import Post
from collab.decide.names import sender_now
from collab.decide.plan import Plan
from collab.i18n import Phrase, _
from collab.model.mail import IN_DOUBT, PROMPT_CHARS, Kind, Message, State
from collab.places import Places
from collab.routes import envelope
from collab.store import Store, messages, wakeups

_LONGEST_RETRY_SECONDS = 300


class Parcel(Struct):
    post: Post
    batch: list[Message]
    text: str


def reserve(places: Places, db: Store, plan: Plan, post: Post, now: float) -> Parcel | None:
    """None if another route has taken any of the batch, or it was cancelled."""
    assert post.session.engine
    bodies = [(message, _body(places, db, plan, message)) for message in post.batch]
    for message in post.batch:
        message.sender = sender_now(plan.snapshot, plan.teams, message)
    text = envelope.wrap(bodies, post.session.work_dirs, spelling.command(places, post.session.cwd), now)
    batch = wakeups.reserve(
        db,
        post.batch,
        team=post.team,
        session=post.session.id,
        pid=post.session.engine.pid,
        route=post.route,
        now=now,
    )
    return Parcel(post, batch, text) if batch else None


def _body(places: Places, db: Store, plan: Plan, message: Message) -> str:
    if message.kind is Kind.BRIEF:
        from collab.teamwork.briefs import compose

        return compose(places, db, plan, message.to.session or "") or _(
            "You no longer have a role in any team."
        )
    return messages.body(db, message, PROMPT_CHARS)


def take_back(db: Store, parcel: Parcel, reason: Phrase, now: float, back_off: bool = True) -> None:
    """For a parcel that the host has certainly not taken."""
    with db:
        wakeups.refund(db, parcel.post.session.id, parcel.batch[0].changed_at)
        for message in parcel.batch:
            retry_at = (
                now + min(2.0 ** min(message.refusals - 1, 10), _LONGEST_RETRY_SECONDS) if back_off else 0
            )
            refusals = message.refusals + back_off
            messages.update(
                db, message, now, State.QUEUED, reason, not_before=retry_at, refusals=refusals, session=None
            )


def leave_in_doubt(db: Store, parcel: Parcel, now: float) -> None:
    with db:
        for message in parcel.batch:
            messages.update(db, message, now, State.POSTED, IN_DOUBT)
