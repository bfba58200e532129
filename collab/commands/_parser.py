"""Finding the verb, and parsing its arguments."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence

from collab.errors import UsageError
from collab.i18n import Phrase, _, translate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import NoReturn

# argparse's own words. It would look for them in a system catalogue that does not exist, at every use.
argparse._ = translate  # type: ignore[attr-defined]
_ARGPARSE_TEXTS = (
    Phrase("usage: "),
    Phrase("positional arguments"),
    Phrase("options"),
    Phrase("show this help message and exit"),
    Phrase("the following arguments are required: %s"),
    Phrase("unrecognized arguments: %s"),
    Phrase("argument %(argument_name)s: %(message)s"),
    Phrase("expected one argument"),
    Phrase("expected at least one argument"),
    Phrase("invalid choice: %(value)r (choose from %(choices)s)"),
    Phrase("invalid %(type)s value: %(value)r"),
    Phrase("not allowed with argument %s"),
    Phrase("one of the arguments %s is required"),
)


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Without a width, every add_argument() imports shutil to measure the terminal.
        super().__init__(prog, width=100, max_help_position=28)


class Parser(argparse.ArgumentParser):
    """Raises instead of exiting, and gives every verb and sub-verb the shared options."""

    # Set by verbs with an optional positional, which argparse otherwise loses after an option.
    intermixed = False

    def __init__(
        self, prog: str, description: str | None = None, epilog: str | None = None, **_unused: object
    ):
        super().__init__(prog, None, description, epilog, formatter_class=_Formatter, allow_abbrev=False)
        unset = argparse.SUPPRESS
        self.add_argument("--json", action="store_true", default=unset, help=_("print JSON"))
        self.add_argument("--home", metavar="DIR", default=unset, help=_("the host's home folder"))

    def error(self, message: str) -> NoReturn:
        raise UsageError(_("{problem}. See `{command} --help`.", problem=message, command=self.prog))


def verbs() -> list[str]:
    names = os.listdir(os.path.dirname(__file__))
    return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")


def _command(verb: str) -> ModuleType:
    if verb not in verbs():
        import difflib

        close = difflib.get_close_matches(verb, verbs(), n=1)
        hint = _("Did you mean `collabd {verb}`?", verb=close[0]) if close else _("See `collabd --help`.")
        raise UsageError(_("There is no command `{verb}`. {hint}", verb=verb, hint=hint))
    return __import__(f"collab.commands.{verb}", fromlist=["run"])


def _split(argv: Sequence[str]) -> tuple[str, list[str]]:
    """The verb and its arguments. Options may stand before the verb; with no verb it is `status`."""
    for index, word in enumerate(argv):
        if word == "--tick" or not (word.startswith("-") or argv[index - 1 : index] == ["--home"]):
            return word.removeprefix("--"), [*argv[:index], *argv[index + 1 :]]
    return "status", list(argv)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    verb, rest = _split(list(argv))
    command = _command(verb)
    examples = "\n".join(f"  collabd {example}" for example in command.EXAMPLES)
    parser = Parser(f"collabd {verb}", command.SUMMARY.local(), _("examples:") + "\n" + examples)
    if hasattr(command, "arguments"):
        command.arguments(parser)
    read = parser.parse_intermixed_args if parser.intermixed and "--" not in rest else parser.parse_args
    return read(rest, argparse.Namespace(verb=verb, command=command, json=False, home=None))


def overview() -> list[str]:
    rows = [
        f"  {'--tick' if verb == 'tick' else verb:<11}{_command(verb).SUMMARY.local()}" for verb in verbs()
    ]
    return [
        _("Lets WorkBuddy's sessions work as one team."),
        "",
        *rows,
        "",
        _("`collabd COMMAND --help` shows options and examples. Every command takes --json."),
    ]


def team_argument(parser: Parser) -> None:
    parser.add_argument("--team", metavar="NAME", help=_("the team, if not that of this session or folder"))
