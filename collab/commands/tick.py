from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator

from collab.act.mail import is_news
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._teams import describe_main, session_data, session_lines, team_data
from collab.decide import actions as do
from collab.decide.plan import Plan
from collab.i18n import Phrase, _
from collab.model.alerts import Alert
from collab.model.mail import MAIN
from collab.store import open_store, read_store
from collab.views.look import look

SUMMARY = Phrase("Find who holds each role, deliver what waits, and check that it was acted on")
EXAMPLES = ("--tick --dry-run", "--tick --json")

Told = tuple[dict[str, object], Phrase]


def arguments(parser: Parser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help=_("say what would be done and why, and change nothing")
    )


def bus_only(args: Namespace) -> bool:
    return bool(args.dry_run)


def run(args: Namespace) -> None:
    plan, actions, note = _dry_run(args) if args.dry_run else _real_run(args)
    told = {str(text): (data, text) for action in actions for data, text in _tell(action)}.values()
    sessions = list(plan.snapshot.sessions.values())
    data = {
        "teams": [team_data(team) for team in plan.teams],
        "sessions": [session_data(plan, session) for session in sessions],
        "actions": [{**data, "text": text} for data, text in told],
    }
    lines = [note, "", *session_lines(plan, sessions), "", *_team_lines(plan), ""]
    report(args, data, *lines, *([f"- {text.local()}" for _data, text in told] or [_("Nothing to do.")]))


def _dry_run(args: Namespace) -> tuple[Plan, list[do.Action], str]:
    db = read_store(args.places)
    plan = look(args.places, db, afresh=True)
    return plan, [action for action in plan.actions if is_news(db, action)], _("Dry run: nothing is changed.")


def _real_run(args: Namespace) -> tuple[Plan, list[do.Action], str]:
    from collab.clock.lock import once
    from collab.tick import Tick

    tick = Tick(args.places, open_store(args.places))
    if plan := once(tick):
        return plan, tick.done, _("One pass was made.")
    return look(args.places, tick.db), [], _("Another tick holds the lock, and has been told to look.")


def _team_lines(plan: Plan) -> Iterator[str]:
    for team in plan.teams:
        yield f"{team.name} ({team.workspace or '-'}): {describe_main(team)}"
        registered = team.registered.get(MAIN)
        if team.main and registered and registered != team.main.session.id:
            yield "  " + _(
                "The registry differs: it names {session}.", session=plan.snapshot.session(registered).label
            )


def _tell(action: do.Action) -> Iterator[Told]:
    match action:
        case do.FollowMain(team, main, _source, previous):
            data: dict[str, object] = {
                "action": "follow-main",
                "team": team.name,
                "session": main.id,
                "previous": previous and previous.id,
            }
            yield data, Phrase("register {session} as main of {team}", session=main.label, team=team.name)
        case do.Post(session, route, _team, batch):
            ids = [message.id for message in batch]
            text = Phrase(
                "send {ids} to {session} by the {route} route",
                ids=", ".join(ids),
                session=session.label,
                route=str(route),
            )
            yield {"action": "send", "session": session.id, "route": route, "messages": ids}, text
        case do.Hold(message, reason):
            yield (
                {"action": "hold", "message": message.id, "reason": reason},
                Phrase("hold {id}: {reason}", id=message.id, reason=reason),
            )
        case do.Move(message, state, reason):
            text = Phrase("mark {id} as {state}", id=message.id, state=state.phrase)
            yield {"action": "mark", "message": message.id, "state": state, "reason": reason}, text
        case do.Enqueue(draft):
            to = draft.to.name
            yield {"action": "tell", "to": to}, Phrase("tell {to}: {text}", to=to, text=draft.body[:100])
        case do.CallWaiter(session):
            yield (
                {"action": "call-waiter", "session": session.id},
                Phrase("wake {session} through its waiter", session=session.label),
            )
        case do.Linger(why):
            yield {"action": "linger"}, Phrase("stay, because {why}", why=why)
        case do.Chore():
            yield {"action": "chore"}, action.describe()
        case Alert():
            yield {"action": "alert", "kind": action.kind}, Phrase("alert: {text}", text=action.text)
