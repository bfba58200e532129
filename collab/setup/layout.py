"""Where the scripts of one home's installation live. Cheap to import, since `send` spells commands."""

from __future__ import annotations

import os
import zlib

from collab.places import Places, data_dir

HOOK_SCRIPT = "collabd.sh"
ENV_SCRIPT = "collabd-path.sh"
# The host runs the file that this variable names before each of an agent's commands.
ENV_FILE = "CODEBUDDY_ENV_FILE"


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
