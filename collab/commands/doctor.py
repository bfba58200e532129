from __future__ import annotations

import json
from argparse import Namespace

from collab.commands import always
from collab.commands._findings import finding_lines, findings_data
from collab.commands._messages import find_message
from collab.commands._output import report, say
from collab.commands._parser import Parser
from collab.doctor.findings import are_sound
from collab.errors import UsageError
from collab.i18n import Phrase, _
from collab.store import open_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collab.decide.plan import Plan
    from collab.doctor.live import Trial

SUMMARY = Phrase("Check the installation and the host, and say what to do about each fault")
EXAMPLES = ("doctor", "doctor --live", "doctor --report")
bus_only = always


def arguments(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--live",
        nargs="?",
        const="",
        metavar="ID",
        help=_("send a real test message; with ID, see how that one fared"),
    )
    add("--session", metavar="ID", help=_("the session that gets the test message"))
    add(
        "--report",
        action="store_true",
        help=_("print a bundle with no message text, titles, paths or secrets"),
    )


def run(args: Namespace) -> int:
    from collab.doctor.checkup import examine
    from collab.doctor.report import bundle

    if args.session and args.live != "":
        raise UsageError(_("--session goes with --live, when that has no ID."))
    checkup = examine(args.places)
    trial = _try_live(args, checkup.plan) if args.live is not None and checkup.plan else None
    findings = checkup.findings = checkup.findings + (trial.findings if trial else [])
    live = {"live": trial and _trial_data(trial)}
    if args.report:
        say(json.dumps(bundle(args.places, checkup) | live, indent=2))
        return 0
    report(args, {"home": args.places.home} | findings_data(findings) | live, *finding_lines(findings))
    return 0 if are_sound(findings) else 1


def _try_live(args: Namespace, plan: Plan) -> Trial:
    from collab.doctor import live

    db = open_store(args.places)
    if args.live:
        return live.finish(db, plan.snapshot, find_message(db, args.live))
    return live.begin(args.places, db, plan, live.choose_target(plan, args.session))


def _trial_data(trial: Trial) -> dict[str, object]:
    message = {"id": trial.message.id, "state": trial.message.state}
    return {**message, "pending": trial.pending, "events": trial.events, "routes": trial.routes}
