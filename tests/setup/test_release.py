import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from collab import __version__
from collab.stage.environment import script_environment
from tests.setup import releases
from tests.setup.releases import NO_NETWORK, PIP_ENV, ROOT, output
from tests.setup.shells import find

pytestmark = pytest.mark.release


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return releases.build(tmp_path_factory.mktemp("dist"))


@pytest.fixture
def home(tmp_path):
    home = tmp_path / "另一个 盘" / "wb"
    (home / "projects").mkdir(parents=True)
    return home


@pytest.fixture
def env(tmp_path):
    return script_environment(tmp_path / "user", tmp_path) | NO_NETWORK | {"PATH": "", "COLLABD_LANG": "en"}


@pytest.fixture
def clone(tmp_path):
    """The work tree as it stands, committed to a repository of its own."""
    listed = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "clone" / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "snapshot"]):
        output("git", *step, cwd=tmp_path / "clone")
    return tmp_path / "clone"


def assert_works(installed, home, env):
    assert (installed["home"], installed["hooked"]) == (str(home), True)
    shell = [find("bash"), installed["launcher"]]
    assert output(*shell, "--version", env=env, cwd=home).split() == ["collabd", __version__]
    # The overview imports every verb.
    assert "uninstall" in output(*shell, "--help", env=env, cwd=home)
    assert str(ROOT) not in (Path(installed["launcher"]).parents[1] / "start.py").read_text()
    roles = {file.name for file in (home / "skills" / "collabd").glob("roles/*")}
    assert roles == {file.name for file in ROOT.glob("roles/*")}


def set_up(home, python, env, options=""):
    line = releases.set_up_line(home / "skills" / "collabd", python)
    return json.loads(output(find("bash"), "-c", f"{line} --json {options}", env=env))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_it_outside_the_checkout(request, tmp_path, home, env, source):
    what = request.getfixturevalue("built")[0] if source == "wheel" else None
    what = what or f"git+{request.getfixturevalue('clone').as_uri()}"
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    output(sys.executable, "-m", "pip", "--python", tmp_path / "venv", "install", "--no-compile", what)
    installed = output(programs / "collabd", "install", "--json", "--home", home, env=env, cwd=home)
    assert_works(json.loads(installed), home, env)


def test_the_zip_has_one_skill_at_its_top_and_no_tests(built):
    names = zipfile.ZipFile(built[1]).namelist()
    assert [name for name in names if name.endswith("SKILL.md")] == ["collabd/SKILL.md"]
    assert all(name.startswith("collabd/") and "/tests/" not in name for name in names)


def test_the_zip_installs_offline_and_a_new_build_deletes_nothing(built, home, env, tmp_path):
    python = releases.import_skill(built[1], home)
    before = set(tmp_path.rglob("*"))
    assert set_up(home, python, env, "--dry-run")["changes"]
    assert set(tmp_path.rglob("*")) == before

    first = set_up(home, python, env)
    assert_works(first, home, env)
    assert set_up(home, python, env)["changes"] == []

    (home / "collab" / "roles.json").write_bytes(b"mine")
    releases.import_skill(built[1], home)
    with zipfile.ZipFile(next(home.glob("skills/collabd/wheels/collabd-*.whl")), "a") as wheel:
        wheel.writestr("collab/commands/newer.py", "")
    before = set(tmp_path.rglob("*"))
    set_up(home, python, env)
    assert before <= set(tmp_path.rglob("*"))
    assert (home / "collab" / "roles.json").read_bytes() == b"mine"
    hint = subprocess.run([find("bash"), first["launcher"], "newe"], env=env, capture_output=True)
    assert b"collabd newer" in hint.stderr


def test_a_zip_for_another_platform_says_which_one_to_get(built, home, env):
    python = releases.import_skill(built[1], home)
    manifest = home / "skills" / "collabd" / "wheels" / "manifest.txt"
    target, rest = manifest.read_text().split("\n", 1)
    manifest.write_text(f"plan9-mips-py3.13\n{rest}")
    line = releases.set_up_line(manifest.parents[1], python)
    done = subprocess.run([find("bash"), "-c", line], env=env, capture_output=True, text=True)
    assert done.returncode == 1 and f"Import the zip for {target}" in done.stderr
    assert not (home / "settings.json").exists()


def test_a_clone_in_the_skills_folder_sets_itself_up_through_pip(clone, home, env, tmp_path):
    (home / "skills").mkdir()
    clone.rename(home / "skills" / "collabd")
    scratch = {"COLLABD_DATA_DIR": str(tmp_path / "data"), "COLLABD_CONFIG_DIR": str(tmp_path / "config")}
    assert_works(set_up(home, sys.executable, PIP_ENV | scratch), home, env)
