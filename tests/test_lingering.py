"""Hook ticks as real processes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from collab import beacons, journal, processes, tickers, wake
from collab.stage import until
from tests.fakehost import PASSWORD

# Run as `python -c HOOK engine-pid set-up-code event`.
HOOK = """
import sys
from collab import cli, processes
processes.engine_above = lambda **options: int(sys.argv[1])
exec(sys.argv[2])
sys.exit(cli.main(["--tick", "--hook", sys.argv[3]]))
"""


@pytest.fixture
def hook(world):
    started = []

    def start(event, session, setup="", password=PASSWORD, payload=None):
        command = [sys.executable, "-c", HOOK, str(session.engine.pid), setup, event]
        env = os.environ | {"CODEBUDDY_GATEWAY_PASSWORD": password}
        started.append(process := subprocess.Popen(command, stdin=subprocess.PIPE, env=env))
        fields = {
            "session_id": session.id,
            "transcript_path": str(session.transcript),
            "cwd": str(session.cwd),
        }
        if payload != "never closed":
            process.stdin.write(json.dumps(fields).encode() if payload is None else payload)
            process.stdin.close()
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdin.close()


def lingers(world):
    return beacons.of_tick(world.places).is_lit()


def at_work(world):
    """A member in mid-turn, which a tick must stay for."""
    worker = world.session("[协作]-后端")
    worker.user("work")
    return worker


@pytest.mark.parametrize("watcher", ["works", "cannot start"])
def test_a_lingering_tick_delivers_with_no_hook_and_leaves_when_nothing_is_owed(world, hook, watcher):
    broken = (
        "import collab.clock.watcher as w\ndef fail(*args): raise SystemError('no stream')\nw.watching = fail"
    )
    main, worker = world.session("[主控]"), at_work(world)
    tick = hook("Stop", main, "" if watcher == "works" else broken)
    until(lambda: lingers(world))
    for text in ("one", "two"):
        sent = world.send("main", text)
        until(lambda sent=sent: world.state(sent) == "handled")
    worker.says()
    assert tick.wait(60) == 0 and not lingers(world)


def test_a_send_that_commits_just_after_the_last_scan_is_delivered(world, hook):
    main = world.session("[主控]")
    send_at_the_last_moment = """
import subprocess
from collab.clock import linger
let_go = linger.Keeper._let_go
def send_first(self):
    linger.Keeper._let_go = let_go
    subprocess.run([sys.executable, "-m", "collab", "send", "main", "just in time"], check=True)
    let_go(self)
linger.Keeper._let_go = send_first
"""
    assert hook("Stop", main, send_at_the_last_moment).wait(60) == 0
    assert main.copies("just in time") == 1


def test_the_prompt_hook_never_lingers_and_rings_for_one_that_may(world, hook):
    assert hook("UserPromptSubmit", at_work(world)).wait(60) == 0
    assert os.listdir(world.places.doorbell) == ["ring"]


def test_a_standby_takes_over_when_the_owners_engine_is_gone_and_no_more_pile_up(world, hook):
    worker, main = at_work(world), world.session("[主控]")
    other = world.session("[协作]-前端")
    owner = hook("Stop", other)
    until(lambda: lingers(world))
    standby = hook("Stop", main)
    until(lambda: len(tickers.living(world.db)) == 2)
    assert [hook("Notification", main).wait(60) for _ in range(2)] == [0, 0]

    other.close()
    assert owner.wait(60) == 0
    sent = world.send("main", "hi")
    until(lambda: world.state(sent) == "handled")
    worker.says()
    assert standby.wait(60) == 0


def test_a_tick_that_cannot_authenticate_gives_way(world, hook):
    worker, main = at_work(world), world.session("[主控]")
    hook("Stop", worker, password="last night's")
    until(lambda: lingers(world))
    sent = world.send("main", "hi")
    until(lambda: "ring" in os.listdir(world.places.doorbell) and not lingers(world))
    hook("FileChanged", main)
    until(lambda: world.state(sent) == "handled")


def test_a_hanging_gateway_delays_no_other_mail(world, hook):
    main, stuck = world.session("[主控]"), world.session("[协作]-后端")
    stuck.engine.on_reply = lambda text: "hang"
    hung = world.send("后端", "first")
    hook("Stop", main, "from collab.host import gateway; gateway._REPLY_SECONDS = 3600")
    until(lambda: stuck.posts)
    sent = world.send("main", "second")
    until(lambda: world.state(sent) == "handled")
    assert world.state(hung) == "posted"


@pytest.mark.parametrize(
    "payload", [b"", b"not json", b"[]", b'{"session_id": 7}', b"\xff\xfe", "never closed"]
)
def test_odd_input_to_a_hook_does_not_stop_the_mail(world, hook, payload):
    main = world.session("[主控]")
    sent = world.send("main", "hi")
    assert hook("Stop", main, payload=payload).wait(60) == 0
    assert world.state(sent) == "handled" and not os.path.exists(world.places.log)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_hook_does_not_wait_on_a_terminal(world):
    ours, theirs = os.openpty()
    with os.fdopen(ours), os.fdopen(theirs) as terminal:
        command = [sys.executable, "-m", "collab", "--tick", "--hook", "Stop", "--answer"]
        assert subprocess.run(command, stdin=terminal, timeout=60).returncode == 0


def test_a_hook_with_nothing_owed_imports_none_of_the_big_libraries(world, hook):
    world.session("[主控]")
    stranger = world.session()
    stranger.turn()
    world.tick()
    big = {"httpx", "msgspec", "filelock", "watchdog"}
    check = f"import atexit, os; atexit.register(lambda: os._exit(len({big} & set(sys.modules))))"
    assert hook("Stop", stranger, check).wait(60) == 0
    stranger.rename("[协作]-后端")
    assert hook("Stop", stranger, check).wait(60) > 0


def test_a_members_prompt_only_rings_where_the_doorbell_works(world, hook):
    main = world.session("[主控]")
    world.tick()
    check = "import atexit, os; atexit.register(lambda: os._exit('collab.tick' in sys.modules))"
    assert hook("UserPromptSubmit", main, check).wait(60) == 0
    assert os.listdir(world.places.doorbell) == ["ring"]

    world.tick()
    world.db.execute("UPDATE firings SET pid = 0 WHERE event = 'FileChanged'")
    assert hook("UserPromptSubmit", main, check).wait(60) == 1


def test_pause_ends_every_tick(world, hook):
    ticks = [hook("Stop", session) for session in (at_work(world), world.session("[主控]"))]
    until(lambda: len(tickers.living(world.db)) == 2)
    world.ask("pause")
    assert [tick.wait(60) for tick in ticks] == [0, 0] and wake.is_paused(world.places)


def test_normal_work_deletes_no_file(world):
    """The desktop's Python sends each deleted file to the Recycle Bin, and exits after about fifty."""
    deleted, watching = [], [True]
    sys.addaudithook(
        lambda event, args: (
            watching and event in ("os.remove", "os.rmdir", "shutil.rmtree") and deleted.append(args)
        )
    )
    try:
        for number in range(3):
            main, worker = world.session(f"[主控]-{number}"), world.session("[协作]-后端")
            world.deliver("main", "report", session=worker)
            world.ask("task", "add", "x", "--owner", "后端", session=main)
            for argv in (
                ["status"],
                ["inbox"],
                ["pause"],
                ["resume"],
                ["lease", "take", "a"],
                ["lease", "release"],
            ):
                world.ask(*argv)
            world.passes(40 * 86400)
            world.tick()
        assert deleted == []
        (world.root / "proof").touch()
        (world.root / "proof").unlink()
        assert len(deleted) == 1
    finally:
        watching.clear()


def test_the_log_is_capped(world):
    for number in range(300):
        journal.write(world.places, "event", f"{number} " + "x" * 5000)
    with open(world.places.log, "rb") as file:
        data = file.read()
    assert len(data) < 600_000 and b" 299 x" in data and data[:4] == time.strftime("%Y").encode()


def test_the_engine_is_found_among_the_ancestors():
    # With this process's own program no longer counted as a wrapper, it stands for the engine.
    ask = "import collab.processes as p; p._WRAPPERS = (); print(p.engine_above(direct_child=False))"
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert int(subprocess.check_output([python, "-c", ask], env=env)) == os.getpid()


def test_a_hook_that_cannot_see_its_ancestors_finds_its_engine_by_port(world, hook, monkeypatch):
    worker = at_work(world)
    monkeypatch.setenv("SERVER__PORT", worker.engine.endpoint.rpartition(":")[2])
    hook("Notification", worker, "processes.engine_above = lambda **options: None")
    assert [ticker.engine for ticker in until(lambda: tickers.living(world.db))] == [worker.engine.pid]


def test_on_macos_a_change_of_the_clock_does_not_move_a_start_time(monkeypatch):
    """psutil's switch for this is private, so its source is checked too."""
    source = Path(psutil.__file__).with_name("_psosx.py").read_text(encoding="utf-8")
    assert "if INIT_BOOT_TIME == 0:\n        return ctime" in source
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(psutil._psplatform, "INIT_BOOT_TIME", 1000.0, raising=False)
    assert processes.started_at(os.getpid()) and psutil._psplatform.INIT_BOOT_TIME == 0


def test_an_extra_is_hidden_from_its_library_and_from_no_one_else():
    code = """
import sys, collab.__main__ as entry
entry.lighten_imports()
import msgspec, httpx, httpcore
assert not entry._EXTRAS.keys() & sys.modules.keys()
import anyio, typing_extensions
"""
    subprocess.run([sys.executable, "-c", code], check=True)
