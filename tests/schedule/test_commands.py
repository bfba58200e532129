import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

from collab import processes
from collab.clock.own import own_tick
from collab.commands._parser import parse
from collab.hook import permission
from collab.schedule import execution, grants, runner
from collab.stage import until
from collab.store import runs
from tests.fakehost import PASSWORD
from tests.schedule.conftest import after, python, states

FOR_EVER = python("import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(600)")


def started(world):
    """The process of FOR_EVER, once it runs."""
    file = world.workspace / "pid"
    return psutil.Process(int(until(lambda: file.exists() and file.read_text())))


def test_200_mb_and_exit_1_retried_three_times_is_one_short_message(world, main):
    flood = "open('ran', 'a').write('x'); [print('y' * 99999) for _ in range(2000)]; print('END' * 2); 1/0"
    tries = [world.run("--json", "run", "--key", "build-7", "--", *python(flood)) for _try in range(3)]
    world.tick()
    log = Path(json.loads(tries[0].out)["log"])
    assert [done.code for done in tries] == [1, 1, 1] and (world.workspace / "ran").read_text() == "x"
    [post] = main.posts
    assert len(post) < 2500 and len(tries[0].out) < 1500 and log.stat().st_size < 1_100_000
    for part in ("Command:", "exit code 1", "Ended after", "| ENDEND", str(log)):
        assert part in post
    assert states(world) == ["failed"]


def test_the_password_reaches_neither_the_command_nor_the_log(world, main):
    (world.workspace / "leak").write_text(PASSWORD)
    code = "import os; print(os.environ.get('CODEBUDDY_GATEWAY_PASSWORD'), open('leak').read())"
    done = world.ask("run", "--", *python(code), session=main)
    assert "None [password]" in Path(done["log"]).read_text(encoding="utf-8")


def test_a_key_that_mail_has_used_cannot_swallow_a_report(world, main):
    sent = world.send("main", "earlier", "--key", "k")
    assert sent in world.run("run", "--key", "k", "--", *python("pass")).err and states(world) == []


def test_chinese_output_is_reported_as_it_was_printed(world, main):
    world.ask("run", "--", *python("print('构建完成')"))
    world.tick()
    assert "| 构建完成" in main.posts[0]


def test_a_command_is_ended_at_its_time_limit(world, main):
    done = world.run("run", "--timeout", "0.1s", "--", *FOR_EVER)
    assert done.code == 1 and "time limit" in done.out


def test_work_elsewhere_that_never_calls_back_is_overdue(world, main):
    for key in ("kept", "killed"):
        world.ask("run", "--key", key, "--deadline", "30m")
    world.send("main", "finished", "--key", "kept")
    after(world, 1700)
    assert states(world) == ["done", "running"] and not world.alerts("overdue")
    after(world, 101)
    [alert] = world.alerts("overdue")
    assert "killed" in alert["text"] and "killed is overdue" in main.posts[-1]
    world.deliver("main", "late, but finished", "--key", "killed")
    assert not world.alerts("overdue")


def test_a_detached_command_outlives_its_tick_and_is_overdue_if_killed(world, main):
    world.ask("run", "--detach", "--", *FOR_EVER)
    world.tick()
    command = started(world)
    try:
        assert states(world) == ["running"] and world.tick().owed
        psutil.Process(runs.open_runs(world.db)[0].pid).kill()
    finally:
        command.kill()
    until(lambda: world.tick() and states(world) == ["failed"])
    assert len(world.alerts("overdue")) == 1 and "killed" in main.posts[0]


def test_pause_ends_a_running_command_and_its_role_is_told(world):
    main = world.session("[主控]")
    world.passes(-0.06)
    process = subprocess.Popen(
        [sys.executable, "-m", "collab", "run", "--", *FOR_EVER], stdout=subprocess.DEVNULL
    )
    command = started(world)
    world.ask("pause")
    assert not command.is_running() and process.wait(30) == 1
    world.ask("resume")
    world.tick()
    assert "paused or replaced" in main.posts[0]


def test_a_jobs_command_gets_its_words_as_they_are_and_is_no_session(world, main, inline, monkeypatch):
    words = ["--", "$(touch x)", "a b", "%PATH%", "--json"]
    echo = python("import os, sys; print(sys.argv[1:], os.environ.get('CODEBUDDY_SESSION_ID'))")
    world.ask("job", "add", "--in", "1m", "echo", "--", *echo, "first", *words)
    assert "$(touch x)" in Path(grants.path()).read_text(encoding="utf-8")
    assert not any("touch" in line for line in world.db.iterdump())
    monkeypatch.setenv("CODEBUDDY_SESSION_ID", main.id)
    after(world, 60)
    assert f"| {['first', *words]} None" in main.posts[0] and states(world) == ["done"]
    assert Path(grants.path()).read_text(encoding="utf-8") == "{}"


@pytest.mark.parametrize(
    "edit",
    [
        """UPDATE jobs SET spec = CAST(replace(spec, '"every":3600', '"every":1') AS BLOB)""",
        """UPDATE jobs SET spec = CAST(replace(spec, '"grant":"', '"grant":"0') AS BLOB)""",
    ],
)
def test_a_row_that_was_not_approved_runs_nothing(world, main, inline, edit):
    world.ask("job", "add", "touch", "--every", "1h", "--", *python("open('ran', 'w')"))
    world.db.execute(edit)
    after(world, 3600)
    assert not (world.workspace / "ran").exists()
    assert "does not approve" in world.alerts("job-failed")[0]["text"]


def test_a_senders_own_tick_starts_no_command_and_a_runner_that_never_comes_fails(world, main):
    world.ask("job", "add", "touch", "--in", "1s", "--", *python("pass"))
    world.passes(2)
    with mock.patch.object(runner, "spawn") as spawn:
        own_tick(world.places, world.db, deliver=True)
        assert spawn.call_count == 0
        for _try in range(4):
            after(world, 31)
    assert spawn.call_count == 3 and states(world) == ["failed"] and world.alerts("job-failed")


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("job add a --in 1m --text hi", True),
        ("job add a --when-changed notes.md", True),
        ("job add a --when-changed ../outside", False),
        ("job add a --in 1m -- make", False),
        ("job add a --when-changed -- make", False),
        ("job run-now a", False),
        ("job resume a", False),
        ("job execute 1", False),
        ("job", True),
        ("run -- make", False),
        ("run --detach make", False),
        ("run --key k --deadline 1h", True),
        ("serve", False),
        ("notify --test", False),
        ("notify --level major hi", True),
        ("pulse 60", True),
    ],
)
def test_only_calls_that_run_nothing_skip_the_prompt(world, line, allowed):
    assert parse(line.split())
    assert permission._bus_only(line.split(), os.getcwd(), os.getcwd()) is allowed


def test_serve_keeps_time_and_rings_when_it_has_no_password(world, main):
    world.ask("job", "add", "beat", "--in", "1m", "--text", "carry on")
    world.passes(60)
    ring = Path(world.places.doorbell, "ring")
    before = ring.read_bytes()
    assert world.ask("serve", "--max-ticks", "1") == {"ticks": 1}
    assert states(world) == ["running"] and main.posts == [] and ring.read_bytes() != before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to catch")
def test_a_signal_ends_serve_cleanly(world):
    with subprocess.Popen(
        [sys.executable, "-m", "collab", "serve", "--json"], stdout=subprocess.PIPE
    ) as service:
        until(lambda: Path(world.places.beacons, "tick").exists())
        began = time.monotonic()
        service.terminate()
        assert json.loads(service.stdout.read())["ticks"] >= 1
    assert service.returncode == 0 and time.monotonic() - began < 10


@pytest.mark.parametrize("forms", [([], ["--detach"]), (["--detach"], []), (["--detach"], ["--detach"])])
@pytest.mark.parametrize("ticks", [0, 1])
def test_a_key_runs_once_in_any_form(world, main, inline, forms, ticks):
    for form in forms:
        last = world.ask("run", "--key", "k", *form, "--", *python("open('ran', 'a').write('x')"))
        for _tick in range(ticks):
            world.tick()
    world.tick()
    assert (world.workspace / "ran").read_text() == "x" and last["started"] is False


def test_the_command_of_a_killed_runner_is_ended(world, main):
    world.ask("run", "--detach", "--", *FOR_EVER)
    world.tick()
    command = started(world)
    try:
        run = until(lambda: next((one for one in runs.open_runs(world.db) if one.child), None))
        execution.end_stray(run.child, run.child_since - 60)
        assert processes.started_at(command.pid)
        psutil.Process(run.pid).kill()
        until(lambda: world.tick() and states(world) == ["failed"])
        assert processes.started_at(command.pid) is None
    finally:
        if command.is_running():
            command.kill()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGHUP")
def test_a_hang_up_ends_the_command(world, main):
    with subprocess.Popen(
        [sys.executable, "-m", "collab", "run", "--", *FOR_EVER],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        command = started(world)
        process.send_signal(signal.SIGHUP)
        assert b"interrupted" in process.stdout.read() and not command.is_running()


@pytest.mark.parametrize("form", [["run"], ["run", "--detach"], ["job", "add", "a", "--in", "1s"]])
@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_output_is_read_in_the_encoding_given(world, main, inline, form, encoding):
    code = f"import sys; sys.stdout.buffer.write({'构建完成'.encode(encoding)})"
    world.ask(*form, "--encoding", encoding, "--", *python(code))
    after(world, 1)
    assert "| 构建完成" in main.posts[0]


@pytest.mark.parametrize("encoding", ["nope", "hex", "idna"])
def test_a_wrong_encoding_runs_nothing(world, main, encoding):
    assert "not an encoding" in world.run("run", "--encoding", encoding, "--", *python("pass")).err


@pytest.mark.parametrize("key", ["password", r"p\u0061ssword"])
def test_a_password_that_is_only_in_the_settings_is_stored_nowhere(world, main, key):
    secret, settings = "only-in-settings", world.home / "settings.json"
    settings.write_text(f'{{"gateway": {{"{key}": "{secret}"}}}}')
    (world.workspace / "leak").write_text(secret)
    for argv in (
        ["send", "main", secret],
        ["notify", secret],
        ["task", "add", secret, "--detail", secret],
        ["approval", "ask", secret],
        ["job", "add", "a", "--when-changed", "leak", "--text", secret],
        ["run", "--key", secret, "--", *python("print(open('leak').read())")],
    ):
        world.ask(*argv)
    world.tick()
    assert "password" in world.run("run", "--", *python(f"'{secret}'")).err
    kept = [file for file in Path(world.places.bus).rglob("*") if file.suffix in (".log", ".html")]
    assert not any(secret.encode() in file.read_bytes() for file in kept) and kept
    dump = "".join(world.db.iterdump())
    assert secret not in dump and secret.encode().hex().upper() not in dump


def test_settings_with_no_password_are_not_parsed(world):
    (world.home / "settings.json").write_text('{"hooks": {}}')
    code = (
        "import sys; from collab.host.credentials import without_password as blank;"
        " blank(sys.argv[1], 'hi'); print('collab.host.settings' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, world.home], text=True).strip() == "False"


@pytest.mark.skipif(sys.platform != "win32", reason="batch files are Windows'")
def test_a_batch_file_in_the_workspace_runs_and_its_arguments_stay_text(world, main):
    (world.workspace / "build.cmd").write_text("@echo built %1")
    refused = world.run("run", "--", "build.cmd", "a&ver")
    assert refused.code == 1 and "'&'" in refused.err
    world.ask("run", "--detach", "--", "build.cmd", "today")
    until(lambda: world.tick() and main.posts)
    assert "built today" in main.posts[0]
