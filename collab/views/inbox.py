"""The person's open items, as they stand now, whether or not a tick has run."""

from __future__ import annotations

from collab import beacons
from collab.decide.actions import FollowMain, Post
from collab.decide.plan import Plan
from collab.decide.succession import announcement
from collab.i18n import Phrase
from collab.model.alerts import Alert, Filed, Level
from collab.model.mail import State
from collab.places import Places

# The doorbell starts a tick in well under this, also on a slow Windows.
_TICK_SECONDS = 10


def open_items(places: Places, plan: Plan) -> list[Filed]:
    """The most pressing first."""
    snapshot = plan.snapshot
    filed = {item.alert.id: item for item in snapshot.inbox}
    items = {key: item for key, item in filed.items() if not item.alert.standing or snapshot.uncertain}
    for alert in (*plan.alerts, *_unattended(places, plan)):
        known = filed.get(alert.id)
        if known or alert.standing:
            items[alert.id] = (
                Filed(known.serial, alert, known.raised_at, known.dismissed)
                if known
                else Filed(0, alert, snapshot.now)
            )
    for follow in (action for action in plan.actions if isinstance(action, FollowMain)):
        if changed := announcement(follow):
            items[changed.id] = Filed(0, changed, snapshot.now)
    levels = list(Level)
    shown = (item for item in items.values() if not item.dismissed)
    return sorted(shown, key=lambda item: (levels.index(item.alert.level), item.raised_at))


def _unattended(places: Places, plan: Plan) -> list[Alert]:
    """No tick can say that there is no tick."""
    now = plan.snapshot.now
    due = [action.batch[0].changed_at for action in plan.actions if isinstance(action, Post)]
    due += [message.changed_at for message in plan.snapshot.mail if message.state is State.POSTED]
    due += [owed.at for owed in plan.owed if owed.at]
    if not due or now - min(due) < _TICK_SECONDS or beacons.of_tick(places).is_lit():
        return []
    text = Phrase(
        "Work is owed and no tick is alive to do it. Type anything in a session; if this stays,"
        " run `collabd doctor`."
    )
    return [Alert(kind="no-tick", cause="", text=text)]
