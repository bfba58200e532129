"""Where the files of an installation are."""

from __future__ import annotations

import os
import zlib

from collab.places import Places, data_dir

HOOK_SCRIPT = "collabd.sh"
ENV_SCRIPT = "collabd-path.sh"


class Layout:
    """One folder per home, outside it, where a sandboxed agent cannot change what hooks run."""

    def __init__(self, places: Places) -> None:
        # A checksum rather than a name, to keep the hook's command line short.
        key = zlib.crc32(os.fsencode(os.path.normcase(os.path.realpath(places.home))))
        self.folder = os.path.join(os.path.abspath(data_dir()), f"{key:08x}")
        self.hook = os.path.join(self.folder, HOOK_SCRIPT)
        self.start = os.path.join(self.folder, "start.py")
        self.receipt = os.path.join(self.folder, "receipt.json")
        self.bin = os.path.join(self.folder, "bin")
        self.launcher = os.path.join(self.bin, "collabd")
        # Exists only while the host's settings name it.
        self.env_file = os.path.join(self.folder, ENV_SCRIPT)


def shell_path(path: str) -> str:
    """Git Bash takes `C:/x` everywhere, and the host rewrites `C:\\x` to it in an agent's commands."""
    return path.replace(os.sep, "/")


def shell_word(path: str) -> str:
    return "'" + shell_path(path).replace("'", "'\\''") + "'"


def asset(*path: str) -> str:
    """SKILL.md, hooks/ or roles/. A wheel carries them inside the package; a checkout has them at its top."""
    package = os.path.dirname(os.path.realpath(__file__))
    packed = os.path.join(package, "assets")
    return os.path.join(packed if os.path.isdir(packed) else os.path.dirname(package), *path)
