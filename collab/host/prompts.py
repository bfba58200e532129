"""Keeping text inert in a prompt, which the host treats as the user's own typing."""

from __future__ import annotations

import re

# The host reads the file behind `@path` unasked. 2.114 does so after any character, a backslash included.
_TOKEN = re.compile(r"`+|@(?=[^ \t\n])")
_LEAVES_WORKSPACE = re.compile(
    r"""@(?=["']?(?:[/\\~]|[A-Za-z]:|[^ \t\n@]*(?:\.\.[/\\]|[/\\]\.\.)|\.\.(?!\.)))"""
)
_HOST_TAG = re.compile(
    r"<(?=/?(?:system[-_]reminder|user_query|task-notification|command-|local-command))", re.I
)
_INERT_AT = "＠"
_GUARDS = ("", "```", "`", "``` `")


def _exposed(text: str, start: int) -> list[int]:
    """Where the host would expand an `@`: after even counts of both fences and lone backticks."""
    fences = lone = 0
    found = []
    for token in _TOKEN.finditer(text):
        if token[0] != "@":
            fences += len(token[0]) // 3
            lone += len(token[0]) == 1
        elif token.start() >= start and fences % 2 == lone % 2 == 0:
            found.append(token.start())
    return found


def quote(before: str, text: str) -> str:
    """`text`, in a form that can follow `before` and make the host read no file.

    The host leaves `@` alone in what it counts as code, so backticks around the text keep `@dataclass`
    as written. A path out of the workspace does not rest on that count: its `@` becomes full-width.
    """
    text = _HOST_TAG.sub(r"\\<", _LEAVES_WORKSPACE.sub(_INERT_AT, text))
    for guard in _GUARDS:
        quoted = f"{guard}\n{text}\n{guard}" if guard else text
        if not _exposed(before + quoted, len(before)):
            return quoted
    exposed = set(_exposed(before + text, len(before)))
    return "".join(_INERT_AT if index in exposed else char for index, char in enumerate(text, len(before)))


def label(name: str) -> str:
    """A user's words, fit for one of our own lines."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f`@<>\[\]]", " ", name).split())[:60]
