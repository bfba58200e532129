"""What the three synchronous hooks say to the host. Each returns None if it has nothing to say."""

from __future__ import annotations

import time

from collab import journal, processes
from collab.hook.glance import may_be_member
from collab.host import credentials, hooks
from collab.host.hooks import Event, Hook
from collab.places import Places
from collab.store import Store, signals


def answer(places: Places, db: Store, hook: Hook) -> object | None:
    if hook.event is Event.SESSION_START:
        return hooks.start_answer(places.doorbell, _brief(places, db, hook))
    if hook.event is Event.PERMISSION:
        return _permit(places, db, hook)
    if hook.event is Event.STOP and hook.session and hook.can_continue:
        return _deliver(places, db, hook)
    return None


def _brief(places: Places, db: Store, hook: Hook) -> str:
    """A session that is in no team gets nothing added to its context."""
    try:
        if not may_be_member(places, db, hook):
            return ""
        from collab.decide.plan import decide
        from collab.host import prompts
        from collab.observe import observe
        from collab.teamwork.briefs import compose

        _record(db, hook)
        plan = decide(observe(places, db, time.time(), also=[hook.session]).snapshot)
        brief = compose(places, db, plan, hook.session)
        return brief and prompts.inert(f"collabd: {brief}", plan.snapshot.session(hook.session).work_dirs)
    except Exception:
        # The doorbell is in the same answer, and must not be lost with the brief.
        journal.write_failure(places, "brief-failed")
        return ""


def _permit(places: Places, db: Store, hook: Hook) -> object | None:
    from collab.hook import permission

    if hook.command and permission.allows(
        hook.command,
        cwd=hook.cwd,
        workspace=hook.workspace,
        places=places,
        leaves_sandbox=hook.leaves_sandbox,
    ):
        return hooks.allow_answer()
    hook.asking = credentials.without_password(places.home, hook.asking or "")[:200]
    _record(db, hook)
    return None


def _deliver(places: Places, db: Store, hook: Hook) -> object | None:
    """The turn-end route. It takes no lock: reserving the batch is what keeps other routes off it."""
    from collab.act.follow import follow_mains
    from collab.decide.actions import Post
    from collab.decide.plan import decide
    from collab.model.mail import Route
    from collab.observe import observe
    from collab.routes import parcels

    _record(db, hook)
    for _attempt in range(2):
        snapshot = observe(places, db, time.time()).snapshot
        snapshot.stopping = hook.session
        plan = decide(snapshot)
        if not follow_mains(places, db, plan, time.time()):
            break
    for action in plan.actions:
        if isinstance(action, Post) and action.route is Route.TURN_END:
            parcel = parcels.reserve(places, db, plan, action, time.time())
            return parcel and hooks.continue_answer(parcel.text)
    return None


def _record(db: Store, hook: Hook) -> None:
    signals.record(db, hook, processes.engine_above(direct_child=False), time.time())
