"""Sets collabd up from its skill folder, with nothing but a bare Python. Arguments go to `collabd install`.

The wheels are unzipped into a new folder for each build. So nothing is deleted, which the desktop app's
Python allows only some fifty times a turn, and a tick that is still running keeps its code.
"""

from __future__ import annotations

import compileall
import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

SKILL = Path(__file__).resolve().parent.parent
WHEELS = SKILL / "wheels"
# A release zip lists its target and its wheels, ours first; an import over an older one can leave others
# beside them. A clone of the repository has only the source.
MANIFEST = WHEELS / "manifest.txt"
TARGET, *NAMES = MANIFEST.read_text(encoding="utf-8").split() if MANIFEST.exists() else [""]
SOURCE = WHEELS / NAMES[0] if NAMES else SKILL
sys.path.insert(0, str(SOURCE))
sys.dont_write_bytecode = True

from collab.errors import CollabError  # noqa: E402
from collab.host import homes  # noqa: E402
from collab.i18n import _  # noqa: E402
from collab.places import data_dir  # noqa: E402

OLDEST_PYTHON = (3, 11)
RUN = "import sys; sys.path.append(sys.argv.pop(1)); from collab.cli import main; sys.exit(main())"


def this_target() -> str:
    """As `release.py` writes it in the manifest."""
    machine = sysconfig.get_platform().removeprefix("win-") if os.name == "nt" else platform.machine()
    return f"{sys.platform}-{machine}-py{sys.version_info.major}.{sys.version_info.minor}"


def find_wheels(scratch: Path) -> list[Path]:
    if this_target() == TARGET:
        return [WHEELS / name for name in NAMES]
    if TARGET:
        note = _("This zip is for {zip}, and this Python is {here}.", zip=TARGET, here=this_target())
        print(note, file=sys.stderr)
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]
    if subprocess.call([*pip, "--wheel-dir", str(scratch), str(SOURCE)], stdout=sys.stderr, cwd=scratch):
        raise CollabError(
            _("pip could not fetch what collabd needs. Import the zip for {here}.", here=this_target())
        )
    return sorted(scratch.glob("*.whl"))


def runtime_for(wheels: list[Path]) -> Path:
    digest = hashlib.sha256(this_target().encode())
    for wheel in wheels:
        digest.update(wheel.read_bytes())
    sys.path.extend(str(wheel) for wheel in wheels if wheel.name.startswith("platformdirs-"))
    return Path(data_dir(), "runtimes", digest.hexdigest()[:12]).absolute()


def unpack(wheels: list[Path], runtime: Path) -> None:
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            for member in archive.infolist():
                member.filename = re.sub(r"^[^/]+\.data/(purelib|platlib)/(?=.)", "", member.filename)
                archive.extract(member, runtime)


def prepare(wheels: list[Path]) -> Path:
    runtime = runtime_for(wheels)
    if not (runtime / "complete").exists():
        unpack(wheels, runtime)
        compileall.compile_dir(runtime, quiet=2)
        (runtime / "complete").touch()
    return runtime


def find_home() -> str | None:
    """The home that this Python belongs to, else the one that this skill was imported into."""
    above = Path(__file__).absolute().parent.parent.parent
    # A project's own skills are in a folder of the same name, but no transcripts are beside it.
    imported = above.name == "skills" and (above.parent / "projects").is_dir()
    return homes.of_bundled_python(sys.executable) or (str(above.parent) if imported else None)


def install(runtime: Path, arguments: list[str]) -> int:
    home = find_home()
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", RUN, str(runtime), "install"]
    return subprocess.call([*command, *(["--home", home] if home else []), *arguments])


def set_up(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        raise CollabError(_("collabd needs Python 3.11 or later. Run this with the app's own Python."))
    with tempfile.TemporaryDirectory() as scratch:
        wheels = find_wheels(Path(scratch))
        if {"--dry-run", "--help", "-h"}.isdisjoint(arguments):
            return install(prepare(wheels), arguments)
        unpack(wheels, Path(scratch, "runtime"))
        return install(Path(scratch, "runtime"), arguments)


def main() -> int:
    try:
        return set_up(sys.argv[1:])
    except CollabError as error:
        print(error, file=sys.stderr)
    except zipfile.BadZipFile:
        print(_("A wheel in {folder} is damaged. Import the skill again.", folder=WHEELS), file=sys.stderr)
    except OSError as error:
        print(_("{error}. If a sandbox refused this, run it outside.", error=error), file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
