"""Whether a hook's session is any of our business, at the cost of no import."""

from __future__ import annotations

from collab.errors import Unreadable
from collab.host import desktop
from collab.host.hooks import Hook
from collab.model import titles
from collab.places import Places
from collab.store import Store, roster


def may_be_member(places: Places, db: Store, hook: Hook) -> bool:
    """It holds a role, or has a title that no tick has judged."""
    if not hook.session:
        return False
    if hook.cleared or roster.is_member(db, hook.session):
        return True
    try:
        listing = desktop.listings(places.home, hook.session).get(hook.session)
    except Unreadable:
        return True
    return bool(listing and titles.mark_of(listing.title)) or hook.may_be_retitled(
        roster.read_up_to(db, hook.session)
    )
