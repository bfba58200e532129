from __future__ import annotations

from argparse import Namespace

from msgspec.structs import asdict

from collab.commands import always
from collab.commands._messages import message_data
from collab.commands._output import report
from collab.commands._parser import Parser
from collab.commands._spans import since_argument
from collab.commands._tables import clip, table
from collab.commands._times import moment
from collab.commands._words import count_to
from collab.decide.names import find_team
from collab.decide.plan import Plan
from collab.i18n import Phrase, _
from collab.model.mail import MAIN, Message, State
from collab.model.roles import Succession
from collab.model.titles import role_name, short_name
from collab.store import Store, history, messages, read_store
from collab.store.history import Search
from collab.views.digest import team_name
from collab.views.look import look

SUMMARY = Phrase("Search the messages, and show who was main, when and why")
EXAMPLES = ("log", "log 数据库 --since 8h", "log --role main --state dead", "log --mains")
bus_only = always
_EXCERPT_CELLS, _LEAD_CHARS, _JSON_CHARS = 60, 12, 2000

Change = tuple[Succession, Phrase]


def arguments(parser: Parser) -> None:
    parser.intermixed = True
    states = [state.value for state in State]
    parser.add_argument("words", nargs="*", metavar="TEXT", help=_("only messages that hold all of these"))
    parser.add_argument("--role", help=_("only messages from or to this role"))
    parser.add_argument(
        "--state", action="append", choices=states, default=[], metavar="STATE", help=", ".join(states)
    )
    since_argument(parser, _("a length of time, a time of day or a date"))
    parser.add_argument("--team", help=_("only this team"))
    parser.add_argument(
        "--limit", type=count_to(100_000), default=30, help=_("how many messages (default: 30)")
    )
    parser.add_argument("--mains", action="store_true", help=_("only who was main"))


def run(args: Namespace) -> None:
    db = read_store(args.places)
    plan, changes = look(args.places, db), history.mains(db)
    wanted = _wanted(args, db, plan, changes)
    found = [] if args.mains else history.search(db, wanted, args.limit + 1)
    more, found = len(found) > args.limit, found[-args.limit :]
    changes = _in_force(changes, wanted)
    if args.json:
        mail = [_message_data(db, plan, message) for message in found]
        report(args, {"messages": mail, "more": more, "mains": [_change_data(plan, *c) for c in changes]})
    else:
        mail_lines = [] if args.mains else [*_message_lines(db, found, args.words, more), ""]
        report(args, None, *mail_lines, *_change_lines(plan, changes))


def _wanted(args: Namespace, db: Store, plan: Plan, changes: list[Change]) -> Search:
    teams = None
    if args.team:
        team = find_team(plan, args.team, None, "", "", False)
        teams = [key for key in history.team_keys(db) if plan.teams.by_key(key) is team]
    role = args.role and role_name(args.role)
    sessions = [held.session.id for _team, held in plan.teams.members() if role in (held.key, held.name)]
    sessions += [change.session for change, _why in changes if role == MAIN]
    return Search(args.words, role, sessions, args.state, teams, args.since or 0)


def _in_force(changes: list[Change], wanted: Search) -> list[Change]:
    """Those since then, and the main that each team had at that time."""
    changes = [change for change in changes if wanted.teams is None or change[0].team in wanted.teams]
    earlier = {change[0].team: change for change in changes if change[0].at < wanted.since}
    return [*earlier.values(), *(change for change in changes if change[0].at >= wanted.since)]


def _message_data(db: Store, plan: Plan, message: Message) -> dict[str, object]:
    extra = {"team": team_name(plan, message.to.team), "length": message.length}
    return message_data(message, messages.body(db, message, _JSON_CHARS)) | extra


def _change_data(plan: Plan, change: Succession, why: Phrase) -> dict[str, object]:
    return asdict(change) | {"team": team_name(plan, change.team), "why": why}


def _message_lines(db: Store, found: list[Message], words: list[str], more: bool) -> list[str]:
    rows = [
        (
            moment(one.created_at),
            one.id,
            f"{clip(one.sender.label, 18)} → {clip(_recipient(one), 18)}",
            one.state.phrase.local(),
            _excerpt(messages.body(db, one), words),
        )
        for one in found
    ]
    older = [_("Older ones are left out; --limit shows more.")] if more else []
    return older + table(rows) if rows else [_("No messages.")]


def _recipient(message: Message) -> str:
    return short_name(message.to.role or (message.to.session or "-")[-8:])


def _excerpt(body: str, words: list[str]) -> str:
    """The part in which the first word was found."""
    start = body.lower().find(words[0].lower()) - _LEAD_CHARS if words else 0
    return clip(f"...{body[start:]}" if start > 0 else body, _EXCERPT_CELLS)


def _change_lines(plan: Plan, changes: list[Change]) -> list[str]:
    rows = [
        (
            moment(one.at),
            clip(team_name(plan, one.team), 20),
            f"{clip(one.title, 40)} (…{one.session[-8:]})",
            why.local(),
        )
        for one, why in changes
    ]
    return [_("Who was main:"), *table(rows)] if rows else [_("No one has been main.")]
