import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from collab.host import settings
from collab.layout import Layout, asset, shell_path, shell_word
from collab.setup import hooks, scripts
from tests.setup.shells import bare_env, shells

pytestmark = pytest.mark.parametrize("shell", shells("bash", "dash", "zsh"))

RELEASE = '{"async":true,"asyncTimeout":2000000000}\n'
ECHO = """
import json, os, sys
print(json.dumps([sys.argv[1:], os.environ["COLLABD_HOME"], sys.stdin.read()]))
"""


@pytest.fixture
def python(tmp_path, monkeypatch):
    """The interpreter that install pins, at an awkward path where links allow."""
    if os.name != "nt":
        link = tmp_path / "张 三" / "工具 (x86)" / "back\\slash" / "python.exe"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.realpath(sys.executable))
        monkeypatch.setattr(scripts, "python", lambda: str(link))
    return Path(scripts.python())


@pytest.fixture
def layout(places, python, run):
    """An installation whose Python side prints what it was given."""
    run("install")
    Path(Layout(places).start).write_text(ECHO)
    return Layout(places)


def fire(shell, command, stdin="", **env):
    done = subprocess.run(
        [shell, "-c", command],
        input=stdin,
        env=bare_env(**env),
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def line(places, words):
    return next(hook.command for hook in hooks.installed(places) if f"set {words};" in hook.command)


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "Stop", "Notification", "FileChanged"])
def test_the_turn_is_released_and_python_gets_the_event(shell, places, layout, event):
    printed = fire(shell, line(places, event), '{"好": 1}')
    assert printed.startswith(RELEASE)
    given = json.loads(printed.removeprefix(RELEASE))
    assert given == [["--tick", "--hook", event], shell_path(places.home), '{"好": 1}']


@pytest.mark.parametrize("event", ["SessionStart", "PermissionRequest"])
def test_an_answer_reaches_the_host_and_its_exit_code_does_not(shell, places, layout, event):
    Path(layout.start).write_text(ECHO + "sys.exit(2)")
    given = json.loads(fire(shell, line(places, f"{event} answer"), "{}"))
    assert given == [["--tick", "--hook", event, "--answer"], shell_path(places.home), "{}"]


@pytest.mark.parametrize(
    ("waiting", "session", "starts"),
    [
        (None, "a", False),
        ("", None, False),
        ("\n", None, False),
        ("a b\n", "c", False),
        ("a b\n", "*", False),
        ("a b\n", "b", True),
        ("a b", "a", True),
        ("a b\r\n", "b", True),
        ("a b\n", None, True),
    ],
)
def test_a_stop_starts_python_only_when_mail_waits_for_it(shell, places, layout, waiting, session, starts):
    if waiting is not None:
        Path(places.turn_end).write_bytes(waiting.encode())
    env = {"CODEBUDDY_SESSION_ID": session} if session else {}
    assert ("--answer" in fire(shell, line(places, "Stop answer"), **env)) is starts


@pytest.mark.parametrize("damage", ["folder gone", "start gone", "python gone", "script cut short"])
def test_a_damaged_install_never_fails_the_host(shell, places, layout, python, damage):
    if damage == "python gone" and os.name == "nt":
        pytest.skip("the pinned Python is the one that runs the tests")
    Path(places.turn_end).write_text("a\n")
    {
        "folder gone": lambda: shutil.rmtree(layout.folder),
        "start gone": Path(layout.start).unlink,
        "python gone": python.unlink,
        "script cut short": lambda: Path(layout.hook).write_text("if {"),
    }[damage]()
    assert {fire(shell, hook.command) for hook in hooks.installed(places)} <= {"", RELEASE}


@pytest.mark.skipif(os.name == "nt", reason="the pinned Python is the one that runs the tests")
def test_a_broken_python_is_met_only_after_the_host_has_its_answer(shell, places, layout, python):
    python.unlink()
    python.write_text("#!/bin/sh\nexit 2\n")
    python.chmod(0o700)
    assert fire(shell, line(places, "SessionStart answer")) == ""
    done = subprocess.run([shell, "-c", line(places, "UserPromptSubmit")], capture_output=True, text=True)
    assert done.stdout == RELEASE


@pytest.mark.parametrize("damage", ["unknown flag", "package gone"])
def test_python_exits_0_from_a_hook_that_it_cannot_serve(shell, places, run, damage):
    run("install")
    script, start = Path(Layout(places).hook), Path(Layout(places).start)
    if damage == "unknown flag":
        script.write_bytes(script.read_bytes().replace(b'--hook "$1"', b'--hook "$1" --unknown'))
    else:
        start.write_bytes(start.read_bytes().replace(b"collab.__main__", b"moved.__main__"))
    assert fire(shell, line(places, "UserPromptSubmit")) == RELEASE


@pytest.mark.skipif(os.name == "nt", reason="Git Bash keeps a stub process when it execs")
def test_the_tick_is_the_hosts_own_child(shell, places, layout):
    Path(layout.start).write_text("import os; print(os.getppid())")
    assert fire(shell, line(places, "Stop")) == f"{RELEASE}{os.getpid()}\n"


def test_the_env_file_puts_the_launcher_on_path(shell, layout):
    exports = Path(layout.env_file).read_text(encoding="utf-8").strip()
    given = json.loads(fire(shell, f"{exports} && collabd send '/a \"好\"' ''", COLLABD_HOME="x"))
    assert given[0] == ["send", '/a "好"', ""]


def test_the_plugin_ticks_only_until_install_has_run(shell, places, run, tmp_path):
    stand_in = tmp_path / "bin" / "collabd"
    stand_in.parent.mkdir()
    stand_in.write_bytes(b'#!/bin/sh\necho "$@"\n')
    stand_in.chmod(0o700)
    wiring = settings.read(Path(asset("hooks", "hooks.json"))).hooks()
    command = next(hook.command for hook in wiring if hook.event == "Notification")
    env = {"CODEBUDDY_PLUGIN_ROOT": shell_path(asset()), "CODEBUDDY_CONFIG_DIR": places.home}
    on_path = f"cd {shell_word(str(stand_in.parent))}; PATH=$PWD; {command}"

    assert fire(shell, command, **env) == ""
    assert fire(shell, on_path, **env) == f"{RELEASE}--tick --hook Notification\n"
    run("install")
    assert fire(shell, on_path, **env) == ""
