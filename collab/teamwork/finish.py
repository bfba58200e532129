"""The start and the end of a team's work."""

from __future__ import annotations

from collab.caller import Caller
from collab.i18n import Phrase
from collab.model.alerts import Alert, Level
from collab.model.tasks import Task, TaskState
from collab.store import alerts, pulses

_KIND = "all-done"


def note_progress(caller: Caller, still_open: list[Task], latest: Task, now: float) -> None:
    db, team = caller.db, latest.team
    if latest.is_open:
        pulses.allow(db, team)
        alerts.clear(db, _KIND, team, now)
    elif not still_open:
        pulses.stop(db, team, now)
        if latest.state is TaskState.ACCEPTED:
            text = Phrase(
                "Every task of {team} is accepted. The last: {title}",
                team=caller.team_name,
                title=latest.title,
            )
            alerts.add(
                db,
                Alert(
                    kind=_KIND,
                    cause=team,
                    team=team,
                    session=caller.session,
                    text=text,
                    level=Level.NOTIFY,
                    standing=False,
                ),
                now,
            )
