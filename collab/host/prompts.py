"""Keeping text inert in a prompt, which the host treats as the user's own typing."""

from __future__ import annotations

import os
import re
from collections.abc import Collection

_LONGEST_PATH = 260
# The path runs to the next blank, as JavaScript counts blanks.
_MENTION = re.compile(
    rf"@(?=([^\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]{{1,{_LONGEST_PATH}}}))"
)
_ELSEWHERE = re.compile(r"(?i)/|~|[a-z]:|file:|(?:.*/)?\.\.(?:/|$)")
_HOST_TAG = re.compile(r"(?i)<(?=/?(?:system[-_]reminder|user_query|task-notification|(?:local-)?command-))")
# The host takes this tag for its own team mail, also behind a backslash, and drops the text around it.
_TEAM_MAIL = re.compile(r"(?i)<(?=teammate-message)")


def inert(text: str, folders: Collection[str]) -> str:
    """`text`, changed only where the host would act on it. `folders` are those the session may work in.

    The host reads the file behind `@path` unasked. Engines up to 2.147 do so inside a fence and after a
    backslash too, so the only cure is another character: a full-width `＠`. `@dataclass` names no file,
    and stays as it is.
    """

    def defuse(mention: re.Match[str]) -> str:
        whole = mention[1].replace("\\", "/")
        paths = filter(None, {whole, whole.partition("@")[0]})
        return "＠" if any(_may_be_file(path, folders) for path in paths) else "@"

    return _TEAM_MAIL.sub("＜", _HOST_TAG.sub(r"\\<", _MENTION.sub(defuse, text)))


def _may_be_file(path: str, folders: Collection[str]) -> bool:
    # A path elsewhere is not looked up: on Windows that alone can send credentials to a file server.
    if len(path) == _LONGEST_PATH or _ELSEWHERE.match(path):
        return True
    return any(os.path.lexists(os.path.normpath(os.path.join(folder, path))) for folder in folders)


def label(name: str) -> str:
    """A user's words, fit for one of our own lines."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f`@<>\[\]]", " ", name).split())[:60]
