"""What a session was last told: by us, and by the user, as whose words the host records much else."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from collab.host import transcripts
from collab.host.records import Record, decode
from collab.model.mail import MARKER

# An approval follows the user's words within one turn.
_TAIL_BYTES = 4 * 1024 * 1024
_OURS = re.compile(r"\[\s*/?\s*collabd", re.IGNORECASE)
_HOST_BLOCK = re.compile(r"<(system[-_]reminder|task-notification)\b.*?(?:</\1>|\Z)", re.DOTALL)
_QUERY = re.compile(r"<user_query>(.*?)</user_query>", re.DOTALL)


def _backwards(home: str, session: str) -> Iterator[Record]:
    if transcript := transcripts.find_all(home).get(session):
        with open(transcript.path, "rb") as file:
            file.seek(max(0, transcript.size - _TAIL_BYTES))
            lines = file.readlines()
        yield from (r for r in map(decode, reversed(lines)) if r and r.type == "message")


def mail_in_turn(home: str, session: str) -> list[str]:
    """The ids of the messages that the running turn was given."""
    turn = itertools.takewhile(lambda record: not _ends_turn(record), _backwards(home, session))
    return [one for record in turn if record.role == "user" for one in re.findall(MARKER, record.text)]


def _ends_turn(record: Record) -> bool:
    return record.role == "assistant" and bool(record.provider.usage or record.interrupted)


def users_words(home: str, session: str) -> str:
    """What the user last typed. '' if mail of ours has come with it or since."""
    for record in _backwards(home, session):
        if record.role != "user":
            continue
        if _OURS.search(record.text) or record.provider.is_compact_internal:
            return ""
        if not (record.provider.is_meta or record.provider.skip_run) and (words := _typed(record.text)):
            return words
    return ""


def _typed(text: str) -> str:
    # A finished task's notice repeats its command line, which the agent wrote.
    if "<task-notification" in text:
        return ""
    text = _HOST_BLOCK.sub("", text)
    return "\n".join(_QUERY.findall(text)) or text.strip()
