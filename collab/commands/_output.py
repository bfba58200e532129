"""Printing for people and for scripts."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

# Control characters, and the marks that reorder a line, are shown instead of obeyed.
_UNSAFE = (*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_SHOWN = {code: chr(code).encode("unicode_escape").decode() for code in _UNSAFE if chr(code) not in "\n\t"}


def inert(text: str) -> str:
    return text.translate(_SHOWN)


def say(*lines: str) -> None:
    for line in lines:
        print(inert(line), flush=True)


def complain(text: str) -> None:
    print(inert(f"collabd: {text}"), file=sys.stderr)


def say_json(data: object) -> None:
    import json

    print(json.dumps(data, default=str), flush=True)


def report(args: Namespace, data: object, *lines: str) -> None:
    if args.json:
        say_json(data)
    else:
        say(*lines)
