"""The way in, and the one place where a failure becomes a message and an exit code."""

from __future__ import annotations

import io
import os
import sqlite3
import sys
from collections.abc import Sequence

from collab import __version__
from collab.commands._output import complain, say
from collab.errors import CollabError
from collab.i18n import _
from collab.places import find_places


def _run(argv: list[str]) -> int:
    if argv[:2] == ["--tick", "--hook"]:
        from collab import hook

        hook.run(*argv[2:])
        return 0
    from collab.commands._parser import overview, parse

    if argv == ["--version"]:
        say(f"collabd {__version__}")
    elif argv in (["--help"], ["-h"], ["help"]):
        say(*overview())
    else:
        args = parse(argv)
        args.places = find_places(args.home)
        return args.command.run(args) or 0
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except CollabError as error:
        complain(str(error))
        return error.exit_code
    except sqlite3.Error as error:
        complain(_("The store cannot be used: {error}. Run `collabd doctor`.", error=error))
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        complain(_("{error}. Run `collabd doctor`.", error=error))
    except KeyboardInterrupt:
        return 130
    return 1
