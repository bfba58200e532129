from __future__ import annotations

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from msgspec.json import encode

from collab import __version__
from collab.commands._output import report
from collab.commands._output_file import open_chosen
from collab.commands._parser import Parser
from collab.host import credentials
from collab.host.environment import without_password
from collab.i18n import Phrase, _
from collab.places import Places
from collab.store import FORMAT_VERSION, export, read_store

SUMMARY = Phrase("Write everything in the store as JSON Lines")
EXAMPLES = ("export", "export --out history.jsonl")


def arguments(parser: Parser) -> None:
    parser.add_argument("--out", metavar="FILE", help=_("write to this file, which only you can read"))


def bus_only(args: Namespace) -> bool:
    return args.out is None


def run(args: Namespace) -> None:
    if args.out is None:
        sys.stdout.writelines(_in_ascii(line.decode()) for line in _lines(args.places))
        return
    with open_chosen(args.places, args.out) as file:
        file.writelines(_lines(args.places))
    report(args, {"file": file.name}, _("Written to {file}", file=file.name))


def _in_ascii(line: str) -> str:
    """So that a pipe's code page cannot spoil it."""
    return line if line.isascii() else re.sub(r"[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], line)


def _lines(places: Places) -> Iterator[bytes]:
    # The store is never given the password, but an agent may have pasted it into a message.
    password = credentials.password(places.home) or ""
    as_written = encode(password)[1:-1]
    yield encode({"table": "export", "collabd": __version__, "format": FORMAT_VERSION}) + b"\n"
    for row in export.rows(read_store(places)):
        line = encode(row)
        yield (encode(_masked(row, password)) if password and as_written in line else line) + b"\n"


def _masked(value: object, password: str) -> object:
    if isinstance(value, dict):
        return {name: _masked(inner, password) for name, inner in value.items()}
    return without_password(value, password) if isinstance(value, str) else value
