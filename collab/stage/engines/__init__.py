"""The engines that a stage can run, fetched from their makers' packages on first use."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from collab.errors import CollabError
from collab.i18n import _

SDK_RELEASES = {"2.114.1": "0.3.195", "2.147.0": "0.3.254", "2.163.0": "0.3.274"}
NPM_ENGINES = ("workbuddy", "resident")
ENGINES = (*SDK_RELEASES, *NPM_ENGINES)
DEFAULT_ENGINE = "2.163.0"

NPM_PACKAGE = "@tencent-ai/codebuddy-code"
NPM_RELEASE = "2.192.0"
NODE_RELEASE = "22"
NODE_RANGE = ((22, 15), (25, 0))  # what the resident host's package declares
EXE = ".exe" if sys.platform == "win32" else ""

# Read at import, because a test may move HOME afterwards: pip and npm need the user's own settings,
# and a cache inside a scratch HOME would be fetched again for every test.
_USER_ENV = dict(os.environ)
_USER_CACHE = user_cache_path("collabd", appauthor=False) / "engines"


@dataclass(frozen=True)
class Engine:
    name: str
    command: tuple[str, ...]
    package: Path


def fetch(name: str) -> Engine:
    """Return the engine, downloading it unless it is in the cache."""
    if name in SDK_RELEASES:
        package = _sdk(SDK_RELEASES[name])
        return Engine(name, (str(package / "bin" / f"codebuddy-headless{EXE}"),), package)
    if name in NPM_ENGINES:
        package = _npm(NPM_PACKAGE, NPM_RELEASE)
        entry = "harness/bin/agent-harness-node.mjs" if name == "resident" else "bin/codebuddy"
        return Engine(name, (_node(), str(package / entry)), package)
    raise CollabError(
        _("There is no engine {name}. Choose one of: {names}.", name=name, names=", ".join(ENGINES))
    )


def cache() -> Path:
    return Path(os.environ.get("COLLABD_ENGINE_CACHE") or _USER_CACHE)


def _sdk(release: str) -> Path:
    def command(folder: Path) -> list[str]:
        wanted = f"codebuddy-agent-sdk=={release}"
        return [*_pip(), "install", "--no-deps", "--only-binary=:all:", "--target", str(folder), wanted]

    return _cached(f"sdk-{release}", command) / "codebuddy_agent_sdk"


def _npm(package: str, release: str) -> Path:
    def command(folder: Path) -> list[str]:
        # Optional packages bring node-pty. With it, an engine listens for its first command's exit only
        # after a lazy import, so it can miss a quick one and hang for 120 s. Without it, it uses pipes.
        flags = ["--omit=optional", "--ignore-scripts", "--no-audit", "--no-fund"]
        return [_program("npm"), "install", *flags, "--prefix", str(folder), f"{package}@{release}"]

    return _cached(f"{package.rpartition('/')[2]}-{release}", command) / "node_modules" / package


def _node() -> str:
    found = shutil.which("node")
    if found and NODE_RANGE[0] <= _node_version(found) < NODE_RANGE[1]:
        return found
    return str(_npm(_node_package(), NODE_RELEASE) / "bin" / f"node{EXE}")


def _node_version(node: str) -> tuple[int, ...]:
    printed = subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout
    return tuple(int(part) for part in printed.strip().lstrip("v").split(".")[:2] if part.isdigit())


def _node_package() -> str:
    """Name the package that the `node` package's install script would choose here."""
    arch = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    system = {"win32": "win", "darwin": "darwin"}.get(sys.platform, "linux")
    prefix = "node-bin" if (system, arch) == ("darwin", "arm64") else "node"
    return f"{prefix}-{system}-{arch}"


def _pip() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if uv := shutil.which("uv"):
        return [uv, "pip"]
    return [shutil.which("pip3") or _program("pip")]


def _program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise CollabError(
        _("Fetching this engine needs {name}, which is not on PATH. Install it and try again.", name=name)
    )


def _cached(name: str, command: Callable[[Path], list[str]]) -> Path:
    folder = cache() / name
    complete = folder / ".complete"
    if complete.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache() / f"{name}.lock"):
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            _download(name, command(folder))
            complete.touch()
    return folder


def _download(name: str, command: list[str]) -> None:
    done = subprocess.run(
        command, env=_USER_ENV, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise CollabError(
            _("Could not fetch {name}:\n{output}", name=name, output=done.stderr.strip()[-2000:])
        )
