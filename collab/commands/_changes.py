"""What `install` and `uninstall` share."""

from __future__ import annotations

from argparse import Namespace

from collab.commands._parser import Parser
from collab.i18n import _
from collab.setup.changes import Change


def changes_data(args: Namespace, changes: list[Change]) -> dict[str, object]:
    listed = [{"action": change.action, "path": str(change.path)} for change in changes]
    return {"home": args.places.home, "dry_run": args.dry_run, "changes": listed}


def change_lines(changes: list[Change]) -> list[str]:
    words = {"create": _("create"), "update": _("update"), "delete": _("delete")}
    return [f"  {words[change.action]}  {change.path}" for change in changes]


def dry_run_argument(parser: Parser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help=_("show what would change, and change nothing")
    )
