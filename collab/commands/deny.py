from __future__ import annotations

from argparse import Namespace

from collab.commands import always
from collab.commands._verdicts import give_verdict, verdict_arguments
from collab.i18n import Phrase
from collab.model.approvals import ApprovalState

SUMMARY = Phrase("Refuse the action that an agent has asked about")
EXAMPLES = ('deny p-1a2b3c4d --reason "Not before Monday."',)
bus_only = always
arguments = verdict_arguments


def run(args: Namespace) -> None:
    give_verdict(args, ApprovalState.DENIED)
