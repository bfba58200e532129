"""Builds the wheel, and for each platform a skill zip that installs with no network."""

from __future__ import annotations

import argparse
import email
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

ROOT = Path(__file__).resolve().parent.parent
SKILL_FILES = ("SKILL.md", "LICENSE", "roles/*", "scripts/bootstrap.py")
# The version that the desktop app bundles.
HOST_PYTHON = "3.13"


@dataclass(frozen=True)
class Target:
    sys_platform: str
    system: str
    machine: str
    tags: tuple[str, ...]

    def markers(self, python: str) -> dict[str, str]:
        return {
            "os_name": "nt" if self.sys_platform == "win32" else "posix",
            "sys_platform": self.sys_platform,
            "platform_system": self.system,
            "platform_machine": self.machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
        }


def _linux(machine: str) -> Target:
    tags = tuple(f"manylinux{glibc}_{machine}" for glibc in ("_2_28", "_2_17", "2014"))
    return Target("linux", "Linux", machine, tags)


TARGETS = {
    "windows-amd64": Target("win32", "Windows", "AMD64", ("win_amd64",)),
    "macos-arm64": Target("darwin", "Darwin", "arm64", ("macosx_11_0_arm64",)),
    "macos-x86_64": Target("darwin", "Darwin", "x86_64", ("macosx_11_0_x86_64",)),
    "linux-x86_64": _linux("x86_64"),
    "linux-aarch64": _linux("aarch64"),
}


def pip(*arguments: str | Path) -> None:
    subprocess.run(
        [sys.executable, "-m", "pip", "-qq", "--disable-pip-version-check", *arguments], check=True
    )


def build_wheel(out: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        pip("wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
        return Path(shutil.copy(next(Path(scratch).glob("*.whl")), out))


def requirements(wheel: Path, extras: set[str], markers: dict[str, str]) -> list[Requirement]:
    """What the wheel needs on the target, with the markers taken off."""
    with zipfile.ZipFile(wheel) as archive:
        name = next(n for n in archive.namelist() if n.endswith(".dist-info/METADATA") and n.count("/") == 1)
        lines = email.message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])
    environments = [{**markers, "extra": extra} for extra in ("", *extras)]
    return [
        Requirement(line.split(";")[0])
        for line in lines
        if (marker := Requirement(line).marker) is None or any(map(marker.evaluate, environments))
    ]


def closure(wheel: Path, folder: Path, markers: dict[str, str]) -> tuple[set[Path], set[Requirement]]:
    """The wheels in the folder that `wheel` needs, and every requirement met on the way."""
    present = {parse_wheel_filename(file.name)[0]: file for file in folder.glob("*.whl")}
    wheels: set[Path] = set()
    seen: set[Requirement] = set()
    pending = requirements(wheel, set(), markers)
    while pending:
        need = pending.pop()
        if need not in seen and (file := present.get(canonicalize_name(need.name))):
            wheels.add(file)
            pending += requirements(file, need.extras, markers)
        seen.add(need)
    return wheels, seen


def download(wheel: Path, target: Target, python: str, scratch: Path) -> list[Path]:
    """pip reads markers for the machine that it runs on, so ask again until the target lacks nothing."""
    options = ["--only-binary=:all:", f"--python-version={python}", *(f"--platform={t}" for t in target.tags)]
    markers = target.markers(python)
    asked = set(requirements(wheel, set(), markers))
    while True:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        pip("download", *options, "--dest", folder, *sorted(map(str, asked)))
        wheels, needed = closure(wheel, folder, markers)
        if needed <= asked:
            return sorted(wheels)
        asked |= needed


def build_zip(wheel: Path, name: str, python: str) -> Path:
    target = TARGETS[name]
    path = wheel.with_name(f"collabd-{parse_wheel_filename(wheel.name)[1]}-skill-{name}.zip")
    with tempfile.TemporaryDirectory() as scratch:
        wheels = [wheel, *download(wheel, target, python, Path(scratch))]
        manifest = [f"{target.sys_platform}-{target.machine.lower()}-py{python}", *(w.name for w in wheels)]
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in (file for pattern in SKILL_FILES for file in sorted(ROOT.glob(pattern))):
                archive.write(file, f"collabd/{file.relative_to(ROOT).as_posix()}")
            for file in wheels:
                archive.write(file, f"collabd/wheels/{file.name}")
            archive.writestr("collabd/wheels/manifest.txt", "\n".join(manifest) + "\n")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=TARGETS, help="default: all of them")
    parser.add_argument("--python", default=HOST_PYTHON, metavar="X.Y", help="default: %(default)s")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="DIR")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    wheel = build_wheel(args.out)
    print(wheel)
    for name in args.platform or TARGETS:
        print(build_zip(wheel, name, args.python))


if __name__ == "__main__":
    main()
