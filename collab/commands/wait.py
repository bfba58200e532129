from __future__ import annotations

from argparse import Namespace

from collab import wake
from collab.commands import always
from collab.errors import CollabError
from collab.host.environment import own_session
from collab.i18n import Phrase, _
from collab.routes import waiter
from collab.store import open_store

SUMMARY = Phrase("Run in the background: exit, and so wake this session, when it has mail")
EXAMPLES = ("wait",)
bus_only = always


def run(args: Namespace) -> None:
    session = own_session()
    if not session:
        raise CollabError(_("This is not a session's shell. A script waits with `collabd send --wait`."))
    if wake.is_paused(args.places) or not waiter.wait(args.places, open_store(args.places), session):
        raise CollabError(_("collabd was paused or replaced. Do not start this again until you are told to."))
