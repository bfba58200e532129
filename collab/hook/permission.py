"""Which of an agent's command lines need no permission prompt: exactly one call that only uses the bus.

The host's approval covers the whole line, and may let it run outside the sandbox. In doubt the answer
is no, which only means the usual prompt.
"""

from __future__ import annotations

import contextlib
import io
import os

from collab.commands._parser import parse
from collab.errors import CollabError
from collab.files import mentions
from collab.host.environment import ENV_FILE
from collab.layout import Layout, shell_path
from collab.places import Places


def allows(command_line: str, *, cwd: str, workspace: str, places: Places, leaves_sandbox: bool) -> bool:
    if "collabd" not in command_line:
        return False
    names = _names(Layout(places))
    # Up to the first quote that a path may hold, which the line must spell with escapes.
    if not command_line.lstrip(" \t\n'\"").startswith(tuple(name.split("'")[0] for name in names)):
        return False
    from collab.hook.shell import literal_words

    words = literal_words(command_line)
    if words is None or words[0] not in names:
        return False
    # The sandbox may forbid reading a file even in the workspace.
    return _bus_only(words[1:], cwd, "" if leaves_sandbox else workspace) and not _user_asks(
        places, workspace
    )


def _user_asks(places: Places, workspace: str) -> bool:
    """The host lets our answer overrule the user's own `ask` rule."""
    from collab.host import settings

    files = (file for file in settings.all_paths(places.home, workspace) if mentions(str(file), b'"ask"'))
    try:
        return any(settings.read(file).asks_before("collabd") for file in files)
    except CollabError:
        return True


def _names(layout: Layout) -> list[str]:
    if not os.path.exists(layout.launcher):
        return []
    # The hook has the environment from which the host builds the agent's shell.
    first_on_path = os.environ.get(ENV_FILE) == layout.env_file and os.path.exists(layout.env_file)
    return [layout.launcher, shell_path(layout.launcher), *(["collabd"] if first_on_path else [])]


def _bus_only(argv: list[str], cwd: str, workspace: str) -> bool:
    """With no workspace, it may name no file."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            args = parse(argv)
    except SystemExit as helped:
        return not helped.code
    except CollabError:
        return False
    bus_only = getattr(args.command, "bus_only", None)
    if args.home is not None or bus_only is None or not bus_only(args):
        return False
    file = getattr(args, "file", None)
    return file is None or _inside(os.path.expanduser(file), cwd, workspace)


def _inside(file: str, cwd: str, workspace: str) -> bool:
    if not (os.path.isabs(workspace) and os.path.isabs(os.path.join(cwd, file))):
        return False
    path = os.path.join(os.path.realpath(cwd), file)
    # After a link, `..` leads to one place if the path is opened as typed and to another if it is tidied.
    root, *readings = (
        os.path.join(os.path.normcase(os.path.realpath(each)), "")
        for each in (workspace, path, os.path.normpath(path))
    )
    return all(reading.startswith(root) for reading in readings)
