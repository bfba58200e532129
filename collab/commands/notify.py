from __future__ import annotations

import hashlib
import time
from argparse import Namespace

from collab import wake
from collab.caller import Caller
from collab.commands._bodies import body_arguments, read_body
from collab.commands._output import report
from collab.commands._parser import Parser, team_argument
from collab.commands._words import blank_password, text_of
from collab.errors import CollabError
from collab.i18n import Phrase, _, verbatim
from collab.model.alerts import Alert, Level
from collab.model.notifications import NotificationState
from collab.places import config_file
from collab.store import Store, alerts, open_store

SUMMARY = Phrase("File a finding for the person")
EXAMPLES = (
    'notify --level major "The supplier raised its price by 40%."',
    'notify --level minor "The changelog has a new entry."',
    "notify --test",
)
_LEVELS = {"major": Level.NOTIFY, "minor": Level.DIGEST, "silent": Level.SILENT}
_MAX_CHARS = 2000


def arguments(parser: Parser) -> None:
    body_arguments(parser)
    team_argument(parser)
    add = parser.add_argument
    add(
        "--level",
        choices=_LEVELS,
        default="minor",
        help=_("notify now, keep for the digest (the default), or only record"),
    )
    add("--key", type=text_of(200, one_line=True), help=_("replace the inbox's item that has this key"))
    add("--test", action="store_true", help=_("try each notifier now"))


def bus_only(args: Namespace) -> bool:
    return not args.test


def run(args: Namespace) -> int:
    blank_password(args, "key")
    if args.test:
        return _test(args)
    caller, now = Caller(args.places, open_store(args.places), args.team), time.time()
    item = _finding(args, caller, now)
    with caller.db:
        if args.key and item.level is not Level.SILENT:
            _clear_outdated(caller.db, item, args.key, now)
        alerts.add(caller.db, item, now)
        if item.level is Level.SILENT:
            alerts.clear(caller.db, item.kind, item.cause, now)
    if item.level is Level.NOTIFY and caller.session:
        # An agent's shell may have no network, so a hook's tick sends it.
        wake.summon(args.places)
    elif item.level is Level.NOTIFY:
        from collab.clock.own import tell_now

        tell_now(args.places, caller.db)
    else:
        wake.poke(args.places)
    report(args, {"id": item.id, "level": item.level}, _("Filed as {id}.", id=item.id))
    return 0


def _finding(args: Namespace, caller: Caller, now: float) -> Alert:
    text = read_body(args).strip()
    if len(text) > _MAX_CHARS:
        raise CollabError(
            _(
                "A finding is at most {count} characters. Nothing was filed; name a file instead.",
                count=_MAX_CHARS,
            )
        )
    team = caller.team_key if args.team else caller.sender.team or ""
    # Without a key, the same words on the same day are a retry.
    same = args.key or f"{time.strftime('%F', time.localtime(now))} {text}"
    return Alert(
        kind="finding",
        cause=_cause(team, args.level, same),
        text=Phrase("{sender}: {text}", sender=caller.sender.name, text=text)
        if caller.session
        else verbatim(text),
        team=team,
        session=caller.session,
        level=_LEVELS[args.level],
        standing=False,
    )


def _cause(team: str, level: str, key: str) -> str:
    return hashlib.sha256(f"{team} {level} {key}".encode()).hexdigest()[:16]


def _clear_outdated(db: Store, item: Alert, key: str, now: float) -> None:
    causes = {_cause(item.team, level, key) for level in _LEVELS}
    for old in (filed.alert for filed in alerts.open_alerts(db)):
        if old.cause in causes and (old.cause, old.text) != (item.cause, item.text):
            alerts.clear(db, old.kind, old.cause, now)


def _test(args: Namespace) -> int:
    from collab import config
    from collab.notify import targets
    from collab.notify.sending import send

    channels = config.Config.load().notify.channels()
    if not channels:
        raise CollabError(_("`[notify]` in {file} names no notifier.", file=config_file()))
    item = Alert(kind="test", cause="", text=Phrase("This is a test of collabd's notifications."))
    tried = [(channel.name, send(args.places, channel, [item])) for channel in channels]
    words = {
        NotificationState.SENT: _("sent"),
        NotificationState.FAILED: _("failed; check its settings and the network"),
        NotificationState.ABSENT: _("not available here; it needs notify-send and a desktop"),
    }
    data = [{"channel": name, "outcome": outcome} for name, outcome in tried]
    unknown = {one.name for one in channels if one.url is not None and not targets.notifier(one.url)}
    mend = _("it names no known service. {remedy}", remedy=targets.REMEDY)
    lines = (f"{name.local()}: {mend if name in unknown else words[outcome]}" for name, outcome in tried)
    report(args, data, *lines)
    outcomes = {outcome for _name, outcome in tried}
    return int(NotificationState.FAILED in outcomes or NotificationState.SENT not in outcomes)
