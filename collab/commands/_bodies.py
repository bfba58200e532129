"""The text of a message: from an argument, a file or standard input."""

from __future__ import annotations

import io
import sys
from argparse import Namespace

from collab.commands._parser import Parser
from collab.errors import CollabError, UsageError, cannot_read
from collab.host.credentials import without_password
from collab.i18n import _
from collab.model.mail import MAX_BODY_BYTES


def body_arguments(parser: Parser, before: str = "") -> None:
    parser.intermixed = True
    # Given here, since argparse would otherwise lay out a usage line at every call.
    parser.usage = f"%(prog)s {before}[TEXT] [OPTIONS]"
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help=_("the text; without it, --file or standard input")
    )
    parser.add_argument("--file", metavar="PATH", help=_("read the text from a file"))
    parser.add_argument(
        "--encoding", default="utf-8-sig", metavar="NAME", help=_("of the file or input, if not UTF-8")
    )


def read_body(args: Namespace) -> str:
    if args.text is not None and args.file:
        raise UsageError(_("Give the text or --file, not both."))
    try:
        text = args.text if args.text not in (None, "-") else _decode(_read(args.file), args.encoding)
        size = len(text.encode())
    except UnicodeError:
        encoding = args.encoding.removesuffix("-sig")
        raise CollabError(
            _(
                "The text is not {encoding}. Nothing was stored; save it as UTF-8,"
                " or pass --encoding gbk or utf-16.",
                encoding=encoding,
            )
        ) from None
    except LookupError:
        raise UsageError(_("There is no encoding {name}.", name=args.encoding)) from None
    if size > MAX_BODY_BYTES:
        raise _too_long()
    if "\0" in text:
        raise CollabError(
            _("The text holds a NUL, so it is binary or UTF-16. Nothing was stored; see --encoding.")
        )
    if not text.strip():
        raise CollabError(_("The text is empty. Nothing was stored."))
    return without_password(args.places.home, text)


def _read(path: str | None) -> bytes:
    if not path and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError(_("Give the text as an argument, with --file, or on standard input."))
    try:
        with open(path, "rb") if path else sys.stdin.buffer as source:
            data = source.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise cannot_read(path or "stdin", error) from None
    if len(data) > MAX_BODY_BYTES:
        raise _too_long()
    return data


def _decode(data: bytes, encoding: str) -> str:
    return io.TextIOWrapper(io.BytesIO(data), encoding).read()


def _too_long() -> CollabError:
    return CollabError(_("The text is over 8 MiB. Nothing was stored; send the path of a file instead."))
