import json
import os
import stat
import subprocess
from pathlib import Path

import pytest

from collab import __version__, spelling, tickers, wake
from collab.cli import main
from collab.errors import CollabError
from collab.host import settings
from collab.host.environment import ENV_FILE
from collab.layout import Layout, shell_word
from collab.places import Places, find_places
from collab.setup import hooks, plan, scripts, skill

THEIRS = '{"hooks": [{"type": "command", "command": "notify-send 好了"}]}'
FILES = {
    "absent": None,
    "empty": b"",
    "only a BOM": b"\xef\xbb\xbf",
    "an empty object": b"{ }",
    "other hooks": f'{{\n  "hooks": {{\n    "Stop": [{THEIRS}]\n  }}\n}}\n'.encode(),
    "Notepad": b'\xef\xbb\xbf{\r\n\t"model": "m",\r\n\t"env": {}\r\n}',
    "comments": b'// mine\n{\n  "url": "http://x", // why\n  "hooks": { /* none yet */ },\n}\n',
}
UNEDITABLE = {
    "a typo": b'{\n  "a": 1\n  "b": 2\n}',
    "GBK": '{"名": 1}'.encode("gbk"),
    "UTF-16": "{}".encode("utf-16"),
    "a repeated key": b'{"hooks": {}, "hooks": {}}',
    "hooks as a list": b'{"hooks": []}',
    "a list": b"[]",
    "cut short": b'{"a": [',
}
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")


@pytest.fixture
def file(places):
    return settings.path(places.home)


def tree(root):
    return {path: path.read_bytes() for path in Path(root).rglob("*") if path.is_file()}


def outside_the_bus(root, places):
    return {path: data for path, data in tree(root).items() if not path.is_relative_to(places.bus)}


@pytest.mark.parametrize("before", FILES.values(), ids=FILES)
def test_install_twice_then_uninstall_leaves_every_byte(run, places, file, tmp_path, before):
    if before is not None:
        file.write_bytes(before)
    untouched, theirs = tree(tmp_path), settings.read(file).hooks()

    run("install")
    assert set(settings.read(file).hooks()) == {*theirs, *hooks.wanted(places)}
    assert settings.read(file).writable() == [places.bus]
    assert run("install")["changes"] == []

    assert run("uninstall")["kept"] == places.bus
    assert outside_the_bus(tmp_path, places) == untouched


@pytest.mark.parametrize("before", UNEDITABLE.values(), ids=UNEDITABLE)
def test_a_file_that_cannot_be_edited_is_left_and_the_entries_are_printed(run, places, file, before):
    file.write_bytes(before)
    printed = run("install", code=1)
    assert file.read_bytes() == before
    assert "settings.json" in run.stderr

    file.write_text(json.dumps(printed["settings"]), encoding="utf-8")
    assert hooks.installed(places) == hooks.wanted(places)
    assert Path(Layout(places).hook).exists()


def test_a_typo_is_named_by_line_and_stops_uninstall_before_any_change(run, file, tmp_path):
    run("install")
    file.write_bytes(UNEDITABLE["a typo"])
    before = tree(tmp_path)
    run("uninstall", code=1)
    assert "line 3" in run.stderr
    assert tree(tmp_path) == before


def test_a_read_only_file_is_not_replaced(run, file):
    file.write_bytes(b"{}")
    file.chmod(0o444)
    run("install", code=1)
    assert file.read_bytes() == b"{}"


@posix
@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_mode_and_link_are_kept(run, places, file, tmp_path, mode):
    real = tmp_path / "dotfiles.json"
    real.write_bytes(b"{}")
    real.chmod(mode)
    file.symlink_to(real)
    run("install")
    assert file.is_symlink() and hooks.installed(places)
    assert stat.S_IMODE(real.stat().st_mode) == mode


def test_what_others_add_after_install_survives_uninstall(run, file):
    run("install")
    rewritten = json.loads(file.read_bytes())
    rewritten["hooks"]["Stop"].append(json.loads(THEIRS))
    rewritten["env"]["A"] = "1"
    file.write_text(json.dumps(rewritten, sort_keys=True), encoding="utf-8")
    assert run("install")["changes"] == []
    run("uninstall")
    assert json.loads(file.read_bytes()) == {"env": {"A": "1"}, "hooks": {"Stop": [json.loads(THEIRS)]}}


def test_a_sandbox_entry_that_was_there_before_stays(run, places, file):
    file.write_text(json.dumps({"sandbox": {"extraAllowWrite": [places.bus]}}), encoding="utf-8")
    run("install")
    run("uninstall")
    assert settings.read(file).writable() == [places.bus]


def test_a_change_by_the_host_during_install_is_not_overwritten(places, file):
    planned = plan.install(places)
    file.write_bytes(b'{"model": "new"}')
    with pytest.raises(CollabError, match="changed meanwhile"):
        plan.carry_out(planned.changes)
    assert file.read_bytes() == b'{"model": "new"}'


@pytest.mark.parametrize("verbs", [["install"], ["install", "uninstall"]])
def test_a_preview_changes_nothing_and_lists_what_the_real_run_does(run, tmp_path, verbs):
    for verb in verbs[:-1]:
        run(verb)
    before = tree(tmp_path), set(tmp_path.rglob("*"))
    preview = run(verbs[-1], "--dry-run")
    assert (tree(tmp_path), set(tmp_path.rglob("*"))) == before
    assert preview["changes"] == run(verbs[-1])["changes"] != []


def test_the_gateway_password_is_neither_printed_nor_copied(places, file, tmp_path, capsys):
    file.write_bytes(b'{"gateway": {"password": "s3cret"}}')
    for argv in (["install", "--dry-run"], ["install", "--json"], ["uninstall", "--dry-run"]):
        assert main([*argv, "--home", places.home]) == 0
    assert "s3cret" not in "".join(capsys.readouterr())
    assert [path for path, data in tree(tmp_path).items() if b"s3cret" in data] == [file]


def test_a_mistyped_home_is_not_created(run, tmp_path):
    run("install", home=tmp_path / "nowhere", code=1)
    assert not (tmp_path / "nowhere").exists()


def test_the_bus_holds_no_command_and_outlives_uninstall(run, places):
    written = [Path(change["path"]) for change in run("install")["changes"]]
    assert not any(path.is_relative_to(places.bus) for path in written)
    Path(places.roles).write_bytes(b"mine")
    run("uninstall")
    assert Path(places.roles).read_bytes() == b"mine"
    assert run("uninstall")["changes"] == []


def test_old_ticks_are_retired_after_the_hooks_change(run, places, monkeypatch):
    calls = []
    monkeypatch.setattr(tickers, "retire", lambda at: calls.append(("retire", bool(hooks.installed(at)))))
    monkeypatch.setattr(wake, "ring", lambda at: calls.append(("ring", at.home)))
    run("install")
    run("uninstall")
    assert calls == [("retire", True), ("ring", places.home), ("retire", False)]


def test_an_upgrade_replaces_old_entries(run, places, file):
    run("install")
    file.write_bytes(file.read_bytes().replace(b"set Notification", b"set Dropped"))
    run("install")
    assert hooks.installed(places) == hooks.wanted(places)
    run("uninstall")
    assert not file.exists()


def test_a_lost_data_folder_does_not_strand_our_entries(run, places, file, tmp_path):
    file.write_bytes(b'{"a": 1}')
    run("install")
    Path(Layout(places).folder).rename(tmp_path / "moved")
    run("uninstall")
    assert file.read_bytes() == b'{"a": 1}'


def test_a_new_data_folder_takes_over_from_the_old(run, places, file, tmp_path, monkeypatch):
    run("install")
    monkeypatch.setenv("COLLABD_DATA_DIR", str(tmp_path / "new"))
    assert run("install")["command"] == "collabd"
    assert hooks.installed(places) == hooks.wanted(places)
    assert settings.read(file).env_file() == Layout(places).env_file


def test_two_homes_stand_side_by_side(run, places, tmp_path):
    other = Places(str(tmp_path / ".codebuddy"))
    os.mkdir(other.home)
    run("install")
    run("install", home=other.home)
    assert find_places().home == other.home
    run("uninstall", home=other.home)
    assert find_places().home == places.home
    assert Path(Layout(places).launcher).exists() and hooks.installed(places)


@pytest.mark.parametrize("where", ["settings", "environment"])
def test_someone_elses_env_file_is_kept_and_agents_get_the_full_path(run, places, file, monkeypatch, where):
    if where == "settings":
        file.write_text(json.dumps({"env": {ENV_FILE: "/theirs.sh"}}), encoding="utf-8")
    else:
        monkeypatch.setenv(ENV_FILE, "/theirs.sh")
    before, quoted = settings.read(file).env_file(), shell_word(Layout(places).launcher)
    assert run("install")["command"] == spelling.command(places, "") == quoted
    assert settings.read(file).env_file() == before
    assert f"`{quoted}`" in (skill.folder(places) / "SKILL.md").read_text(encoding="utf-8")


def test_the_spelling_is_bare_unless_a_project_takes_the_variable(run, places, monkeypatch):
    assert (
        spelling.command(places, "") == run("install")["command"] == spelling.command(places, "") == "collabd"
    )
    monkeypatch.setenv(ENV_FILE, "/project.sh")
    assert spelling.command(places, "") == shell_word(Layout(places).launcher)


def test_a_skill_of_the_same_name_is_set_aside_and_put_back(run, places):
    theirs = skill.folder(places) / "SKILL.md"
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(b"my own script")
    run("install")
    assert theirs.read_bytes().startswith(b"---\nname: collabd\n")
    run("uninstall")
    assert tree(theirs.parent) == {theirs: b"my own script"}


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_an_edit_to_the_skill_is_never_lost(run, places, verb):
    run("install")
    (skill.folder(places) / "SKILL.md").write_bytes(b"my notes")
    run(verb)
    assert b"my notes" in tree(skill.folder(places)).values()


def test_other_copies_are_found_and_ours_is_not_one(run, places, file, tmp_path):
    old = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "python collabd.py --tick"}]}]}}
    file.write_text(json.dumps({**old, "enabledPlugins": {"collabd@x": True, "collabd@y": False}}))
    assert "mention collabd" in run("install")["warnings"][0]
    project = tmp_path / "shop" / ".codebuddy" / "settings.local.json"
    project.parent.mkdir(parents=True)
    project.write_text(json.dumps(old))
    assert hooks.other_copies(places, str(tmp_path / "shop")) == [
        hooks.Copy(str(file), "python collabd.py --tick", False),
        hooks.Copy(str(file), "collabd@x", True),
        hooks.Copy(str(project), "python collabd.py --tick", False),
    ]


@pytest.mark.parametrize(
    ("before", "named"), [(b'{"disableAllHooks": true}', "disableAllHooks"), (b"\xef\xbb\xbf{}", "BOM")]
)
def test_install_warns_of_what_would_silence_the_hooks(run, file, before, named):
    file.write_bytes(before)
    (warning,) = run("install")["warnings"]
    assert named in warning


def test_a_projects_modules_cannot_shadow_ours(run, places, tmp_path):
    run("install")
    for name in ("collab", "argparse", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([*scripts.argv(places), "--version"], cwd=tmp_path, env=env, capture_output=True)
    assert done.stdout.decode().split() == ["collabd", __version__]


def test_only_other_code_retires_the_ticks(run, places, monkeypatch, tmp_path):
    retired, package = [], tmp_path / "site" / "collab"
    package.mkdir(parents=True)
    monkeypatch.setattr(scripts, "package_dir", lambda: package)
    monkeypatch.setattr(tickers, "retire", retired.append)
    counts = []
    for code in ("old = 1", "old = 1", "new = 1"):
        (package / "tick.py").write_text(code)
        run("install")
        counts.append(len(retired))
    assert counts == [1, 1, 2]
