"""Every failure that collabd expects. Each message says what happened and what to do next."""

from __future__ import annotations

from collab.i18n import Phrase


class CollabError(Exception):
    exit_code = 1


class UsageError(CollabError):
    exit_code = 2


class WaitRanOut(CollabError):
    exit_code = 3


class Unreadable(CollabError):
    """A file that decides where mail goes cannot be understood. The tick holds mail and alerts."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(why.local())
        self.why = why
