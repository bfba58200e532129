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
    """A file cannot be understood. If it decides where mail goes, the tick holds mail and alerts."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(why.local())
        self.why = why


def cannot_read(file: str, cause: Exception | Phrase) -> Unreadable:
    said = cause if isinstance(cause, Phrase) else getattr(cause, "strerror", None) or str(cause)
    return Unreadable(Phrase("{file} cannot be read: {error}", file=file, error=said))
