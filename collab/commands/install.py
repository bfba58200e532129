from __future__ import annotations

import contextlib
from argparse import Namespace

from collab import tickers, wake
from collab.clock.own import own_tick
from collab.commands._changes import change_lines, changes_data, dry_run_argument
from collab.commands._output import complain, report
from collab.host import settings, transcripts
from collab.i18n import Phrase, _
from collab.layout import Layout
from collab.places import Places
from collab.setup import entries, hooks, plan
from collab.store import open_store

SUMMARY = Phrase("Put the skill and hooks in the host's home, or bring them up to date")
EXAMPLES = ("install --dry-run", "install", "install --home ~/.codebuddy")

arguments = dry_run_argument


def run(args: Namespace) -> int:
    places: Places = args.places
    planned = plan.install(places)
    if not args.dry_run:
        _install(places, planned)
    added = entries.alone(places, on_path=planned.on_path)
    warnings = [] if planned.refusal else hooks.obstacles(places)
    data = {
        **changes_data(args, planned.changes),
        "command": planned.command,
        "launcher": Layout(places).launcher,
        "hooked": planned.refusal is None,
        "settings": settings.Settings(added).values(),
        "warnings": [str(warning) for warning in warnings],
    }
    lines = [*change_lines(planned.changes), *_outcome(args, planned, added)]
    report(args, data, *lines, *(warning.local() for warning in warnings))
    if planned.refusal:
        complain(
            _(
                "{problem} It is left as it was. Mend it and install again, or add the entries by hand.",
                problem=planned.refusal,
            )
        )
    return 1 if planned.refusal else 0


def _install(places: Places, planned: plan.Install) -> None:
    places.create()
    try:
        plan.carry_out(planned.changes)
    finally:
        # Also after a failure halfway, since the next try would find the scripts up to date.
        if planned.replaces_code:
            tickers.retire(places)
    plan.precompile()
    if transcripts.find_all(places.home):
        # The first reading of every old transcript, which must not fall to a hook that the host waits for.
        with contextlib.closing(open_store(places)) as db:
            own_tick(places, db, deliver=False)
    wake.ring(places)


def _outcome(args: Namespace, planned: plan.Install, added: str) -> list[str]:
    shown = [_("collabd's entries in {file}:", file=settings.path(args.places.home)), added.rstrip()]
    if args.dry_run:
        return [*shown, _("This was a preview. Nothing has changed.")]
    if planned.refusal:
        return shown
    return [
        _("collabd is installed in {home}.", home=args.places.home),
        _("Sessions opened from now on can use it. Agents run it as: {command}", command=planned.command),
        _("Scripts can run: {launcher}", launcher=Layout(args.places).launcher),
    ]
