"""The small scripts that pin hooks and the launcher to this Python and this copy of collabd."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from pathlib import Path

import collab
from collab.layout import Layout, asset, shell_path, shell_word
from collab.places import Places, config_dir, data_dir

# No site and no PYTHON* variables: a project's own modules and virtualenv cannot shadow ours.
_FLAGS = ("-I", "-S", "-X", "utf8")

_START = """\
# Written by `collabd install`, for collabd {build}.
import os, sys

sys.path += {folders!a}
os.environ["COLLABD_HOME"] = {home!a}
os.environ["COLLABD_DATA_DIR"] = {data!a}
os.environ.setdefault("COLLABD_CONFIG_DIR", {config!a})
os.environ.pop("MSYS2_ARG_CONV_EXCL", None)
try:
    from collab.__main__ import main

    main()
except Exception:
    sys.excepthook(*sys.exc_info())
    os._exit(0 if sys.argv[1:3] == ["--tick", "--hook"] else 1)
"""

_HOOK = """\
# Written by `collabd install`.
COLLABD_HOME={home}
export COLLABD_HOME
collabd_exec() {{
    [ -x {python} ] && [ -r {start} ] && exec {run} "$@"
    exit 0
}}

"""

_LAUNCHER = """\
#!/bin/sh
# Written by `collabd install`. Git Bash would otherwise rewrite a message that looks like a path.
MSYS2_ARG_CONV_EXCL='*' exec {run} "$@"
"""


def python() -> str:
    # A Windows virtualenv's python.exe is a stub that starts the real one as a second process.
    return str(getattr(sys, "_base_executable", sys.executable)) if os.name == "nt" else sys.executable


def argv(places: Places) -> list[str]:
    """Starts the installed collabd with no shell."""
    return [python(), *_FLAGS, Layout(places).start]


def package_dir() -> Path:
    return Path(collab.__file__).resolve().parent


def _build() -> str:
    """Differs for any other code, also where pip has put it at the same path under the same version."""
    checksum = hashlib.sha256()
    for file in sorted(package_dir().rglob("*")):
        if file.suffix in (".py", ".sql", ".mo", ".js", ".css", ".html"):
            checksum.update(file.read_bytes())
    return f"{collab.__version__} ({checksum.hexdigest()[:16]})"


def _import_folders() -> list[str]:
    with_packages = [entry for entry in sys.path if os.path.isabs(entry) and any(Path(entry).glob("*-info"))]
    return list(dict.fromkeys([str(package_dir().parent), *with_packages]))


def render(places: Places) -> dict[str, bytes]:
    """By path, each after the ones that it runs."""
    layout = Layout(places)
    words = {"python": shell_word(python()), "start": shell_word(layout.start)}
    run = " ".join([words["python"], *_FLAGS, words["start"]])
    data, config = os.path.abspath(data_dir()), os.path.abspath(config_dir())
    hook = (Path(asset("hooks", "hook.sh"))).read_text(encoding="utf-8")
    texts = {
        layout.start: _START.format(
            build=_build(), folders=_import_folders(), home=places.home, data=data, config=config
        ),
        layout.hook: _HOOK.format(home=shell_word(places.home), run=run, **words) + hook,
        layout.launcher: _LAUNCHER.format(run=run),
    }
    files = {path: text.encode(errors="surrogateescape") for path, text in texts.items()}
    return {**files, **_batch_file(places)}


def _batch_file(places: Places) -> dict[str, bytes]:
    """For cmd and PowerShell, which read a batch file in the console's code page."""
    if sys.platform != "win32":
        return {}
    line = " ".join(f'"{word}"'.replace("%", "%%") for word in argv(places))
    return {Layout(places).launcher + ".cmd": f"@{line} %*\r\n".encode("oem", "replace")}


def env_file(places: Places) -> bytes | None:
    """Puts the launcher first on PATH. None if its folder cannot be written as an entry of PATH."""
    folder = re.sub(r"^([A-Za-z]):", lambda drive: "/" + drive[1].lower(), shell_path(Layout(places).bin))
    # The host joins this text to the next command with `&&`, so nothing may follow. It also reads a line
    # that starts as an assignment without a shell, and would take "$PATH" literally.
    line = f': && export PATH={shell_word(folder)}:"$PATH"\n'
    return None if ":" in folder else line.encode(errors="surrogateescape")
