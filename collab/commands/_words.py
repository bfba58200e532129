"""Short texts and command lines that come as arguments."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable

from collab.caller import Caller
from collab.commands._parser import Parser
from collab.errors import UsageError
from collab.host.credentials import without_password
from collab.i18n import _
from collab.model.mail import Address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def text_of(limit: int, one_line: bool = False) -> Callable[[str], str]:
    """An argparse type. The home is not known yet, so `blank_password` must follow."""

    def text(typed: str) -> str:
        if not typed.strip() or len(typed) > limit:
            raise ArgumentTypeError(_("it must be 1 to {count} characters", count=limit))
        if "\0" in typed or typed.encode(errors="replace").decode() != typed:
            raise ArgumentTypeError(_("it is not valid text"))
        if one_line and not "".join(typed.split()).isprintable():
            raise ArgumentTypeError(_("it holds a character that cannot be shown"))
        return " ".join(typed.split()) if one_line else typed

    return text


def blank_password(args: Namespace, *names: str) -> None:
    for name in names:
        if text := getattr(args, name, None):
            setattr(args, name, without_password(args.places.home, text))


def encoding_argument(parser: Parser) -> None:
    parser.add_argument(
        "--encoding",
        type=_encoding,
        default="utf-8",
        metavar="NAME",
        help=_("of the output or file, such as gbk or utf-16 (utf-8)"),
    )


def _encoding(typed: str) -> str:
    from collab.schedule.decoding import decode

    try:
        decode(b"\xff", typed)
    except (LookupError, ValueError):
        raise ArgumentTypeError(_("{typed} is not an encoding", typed=repr(typed[:80]))) from None
    return typed


def count_to(most: int) -> Callable[[str], int]:
    """An argparse type."""

    def count(typed: str) -> int:
        if not (typed.strip().isdecimal() and 0 < int(typed[:20]) <= most):
            problem = _("{typed} is not a number from 1 to {most}", typed=repr(typed[:80]), most=most)
            raise ArgumentTypeError(problem)
        return int(typed)

    return count


count = count_to(10**9 - 1)


def one_recipient(caller: Caller, typed: str) -> Address:
    recipients = caller.recipients(typed)
    if len(recipients) != 1:
        raise UsageError(_("--to takes one role or session."))
    return recipients[0]


class WithCommand(Parser):
    """Puts what follows the first `--` in `argv`, untouched: argparse would drop a second `--`."""

    def parse_known_args(
        self, args: Iterable[str] | None = None, namespace: Any = None
    ) -> tuple[Any, list[str]]:
        words = list(args or ())
        cut = words.index("--") if "--" in words else len(words)
        parsed: Namespace
        parsed, rest = super().parse_known_args(words[:cut], namespace)
        parsed.argv = words[cut + 1 :]
        return parsed, rest
