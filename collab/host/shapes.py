"""The outline of the host's files, with none of their content, so that a new format can be reported."""

from __future__ import annotations

import json
import os
import re
from collections import Counter

_TAIL_BYTES = 256 * 1024
_MAX_SHAPES = 20
# Fields whose values are the host's own vocabulary.
_TAGS = ("type", "role", "status")
_WORD = re.compile(r"[A-Za-z][A-Za-z_-]{0,31}")


def of_file(path: str) -> dict[str, int]:
    """How often each shape occurs near the end of a transcript, or the one shape of a pid file."""
    try:
        with open(path, "rb") as file:
            start = file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
            data = file.read()
    except OSError as error:
        return {type(error).__name__: 1}
    records = data.splitlines()[bool(start) :] if path.endswith(".jsonl") else [data]
    return dict(Counter(map(_shape, records)).most_common(_MAX_SHAPES))


def _shape(data: bytes) -> str:
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        return "not JSON"
    if not isinstance(record, dict):
        return type(record).__name__
    return " ".join(_field(name, record[name]) for name in sorted(record) if _WORD.fullmatch(name))


def _field(name: str, value: object) -> str:
    is_tag = name in _TAGS and isinstance(value, str) and _WORD.fullmatch(value)
    return f"{name}={value}" if is_tag else f"{name}:{type(value).__name__}"


def watched_paths(answer: bytes) -> list[str]:
    """What a SessionStart hook's output asks the host to watch."""
    try:
        return list(json.loads(answer)["hookSpecificOutput"]["watchPaths"])
    except (ValueError, LookupError, TypeError):
        return []
