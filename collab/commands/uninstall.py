from __future__ import annotations

import os
from argparse import Namespace

from collab import tickers
from collab.commands._changes import change_lines, changes_data, dry_run_argument
from collab.commands._output import report
from collab.errors import CollabError
from collab.host.settings import Uneditable
from collab.i18n import Phrase, _
from collab.places import Places
from collab.setup import plan

SUMMARY = Phrase("Take the skill and hooks out of the host's home, and keep the messages")
EXAMPLES = ("uninstall --dry-run", "uninstall")

arguments = dry_run_argument


def run(args: Namespace) -> None:
    places: Places = args.places
    try:
        changes = plan.uninstall(places)
    except Uneditable as error:
        raise CollabError(
            _("{problem} Nothing was removed. Mend the file and uninstall again.", problem=error)
        ) from None
    kept = places.bus if os.path.isdir(places.bus) else None
    if not args.dry_run:
        plan.carry_out(changes)
        plan.remove_empty_folders(places)
        if kept:
            tickers.retire(places)
    lines = [*change_lines(changes), _outcome(args, anything=bool(changes))]
    if kept:
        lines.append(_("Messages and roles are kept in {folder}. Delete it to be rid of them.", folder=kept))
    report(args, {**changes_data(args, changes), "kept": kept}, *lines)


def _outcome(args: Namespace, *, anything: bool) -> str:
    if not anything:
        return _("collabd is not installed in {home}.", home=args.places.home)
    if args.dry_run:
        return _("This was a preview. Nothing has changed.")
    return _("collabd is removed from {home}.", home=args.places.home)
