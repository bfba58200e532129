"""Building real releases, and setting one up as SKILL.md says."""

import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from collab.layout import asset, shell_path

ROOT = Path(asset())
# Read at import, before a test moves HOME: pip needs the user's own index and cache.
PIP_ENV = {name: value for name, value in os.environ.items() if not name.startswith("COLLABD_")}
NO_NETWORK = {"PIP_NO_INDEX": "1"}


def output(*command, env=PIP_ENV, cwd=None):
    done = subprocess.run(command, env=env, cwd=cwd, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def bare_python():
    """The app's version if this machine has it, else the one under the tests. In no virtualenv."""
    code = "import sys; print(sys._base_executable); print(*sys.version_info[:2], sep='.')"
    for candidate in filter(None, [shutil.which("python3.13"), sys.executable]):
        done = subprocess.run([candidate, "-c", code], env=PIP_ENV, capture_output=True, text=True)
        if done.returncode == 0:
            return done.stdout.splitlines()
    raise AssertionError("no Python starts")


def build(out):
    """The wheel, and the zip for this machine's bare Python."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    target = ["--platform", f"{system}-{platform.machine().lower()}", "--python", bare_python()[1]]
    output(sys.executable, ROOT / "scripts" / "release.py", *target, "--out", out)
    return next(out.glob("*.whl")), next(out.glob("*.zip"))


def import_skill(archive, home):
    """Unpacks as the app does, with no run bits, beside a Python where the app keeps its own."""
    with zipfile.ZipFile(archive) as files:
        files.extractall(home / "skills")
    real, version = bare_python()
    folder = home / "binaries" / "python" / "versions" / version
    python = folder / "python.exe" if os.name == "nt" else folder / "bin" / "python3"
    if not python.exists():
        link, target = (folder, Path(real).parent) if os.name == "nt" else (python, real)
        link.parent.mkdir(parents=True)
        link.symlink_to(target)
    return python


def set_up_line(skill, python):
    """The command that SKILL.md gives, filled in as the host and the agent would."""
    line = re.search(r'Run `("<python>".*?)`', (skill / "SKILL.md").read_text(encoding="utf-8"))[1]
    return line.replace("<python>", shell_path(str(python))).replace(
        "${CODEBUDDY_SKILL_DIR}", skill.as_posix()
    )
