"""The cross-check between who is main and who is registered as main."""

from __future__ import annotations

from collections.abc import Iterator

from collab.decide.actions import Action, FollowMain, Linger
from collab.decide.handover import brief_for
from collab.decide.snapshot import Session, Snapshot
from collab.decide.teams import Source, Team, Teams
from collab.i18n import Phrase
from collab.model.alerts import Alert
from collab.model.mail import MAIN, Draft, Kind


def cross_check(snapshot: Snapshot, teams: Teams) -> Iterator[Action]:
    if snapshot.roles_unknown:
        return
    for team in teams:
        if not team.main or team.main.source is Source.WORKSPACE:
            continue
        last = snapshot.successions.get(team.key)
        recorded = (team.registered.get(MAIN), last.session if last else None)
        if set(recorded) != {team.main.session.id}:
            previous = next((one for one in recorded if one and one != team.main.session.id), None)
            old = snapshot.session(previous) if previous else None
            yield FollowMain(
                team,
                team.main.session,
                team.main.source,
                old,
                _briefs(snapshot, team, team.main.session, old),
            )
            yield Linger(Phrase("the registry is to be brought in line"))


def _briefs(snapshot: Snapshot, team: Team, new: Session, old: Session | None) -> list[Draft]:
    # After `/clear` the SessionStart hook has given the brief.
    if not old or old.heir:
        return []
    asked = any(m.kind is Kind.QUESTION and m.to.team == team.key for m in snapshot.mail)
    work_is_open = asked or any(task.team == team.key for task in snapshot.tasks)
    farewell = [] if old.gone else [brief_for(snapshot, team, old, quiet=True)]
    return [brief_for(snapshot, team, new, quiet=not work_is_open), *farewell]


def announcement(follow: FollowMain) -> Alert | None:
    if not follow.previous:
        return None
    text = Phrase(
        "Main of {team} is now {new}, in place of {old}, because {why}.",
        team=follow.team.name,
        new=follow.main.label,
        old=follow.previous.label,
        why=_why(follow),
    )
    key = follow.team.key
    return Alert(kind="main-changed", cause=key, team=key, session=follow.main.id, text=text, standing=False)


def _why(follow: FollowMain) -> Phrase:
    old = follow.previous
    if old and old.heir:
        return Phrase("the old session was cleared")
    if old and old.gone:
        return Phrase("the old session was deleted or archived")
    if follow.source is Source.REGISTRY:
        return Phrase("the registry names it")
    if old and old.claim and old.claim.role == MAIN:
        return Phrase("its title is the newer claim")
    return Phrase("its title claims main, and the old session's does not")
