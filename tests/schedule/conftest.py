import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler

import pytest

from collab.schedule import runner
from tests.fakehost import _Server


@pytest.fixture
def main(world):
    session = world.session("[主控]")
    world.tick()
    world.run("inbox", "--dismiss", "all")
    return session


@pytest.fixture
def inline(world, monkeypatch):
    """Runners run in this process, so that they share the injected clock."""
    monkeypatch.setattr(runner, "spawn", lambda places, run: runner.run_job(places, world.db, run.id))


class Phone:
    """A loopback webhook that stands for the person."""

    def __init__(self):
        self.bodies, self.status, self.answer = [], 200, b""
        self.server = _Server(("127.0.0.1", 0), _Hook)
        self.server.phone = self
        self.url = f"json://127.0.0.1:{self.server.server_port}/secret-token"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        phone = self.server.phone
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("message")
        if phone.status == 200:
            phone.bodies.append(body)
        self.send_response(phone.status)
        self.send_header("Content-Length", str(len(phone.answer)))
        self.end_headers()
        self.wfile.write(phone.answer)

    def log_message(self, *args):
        pass


@pytest.fixture
def phone(world, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    made = Phone()
    made.configure = lambda more="": world.configure(
        f'[notify]\ndesktop = false\ntargets = ["{made.url}"]\n{more}'
    )
    made.configure()
    yield made
    made.server.shutdown()
    made.server.server_close()


def python(code):
    return [sys.executable, "-S", "-c", code]


def after(world, seconds):
    world.passes(seconds)
    return world.tick()


def states(world, *name):
    return [run["state"] for run in world.ask("job", "history", *name, "--last", 10_000)]


def go_to_hour(world, hour):
    local = time.localtime(time.time())
    world.passes((hour * 3600 - local.tm_hour * 3600 - local.tm_min * 60 - local.tm_sec) % 86400)
