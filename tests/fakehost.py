"""A stand-in for the host, for the faults and the scale that a real engine cannot be made to produce.

Its records and routes have the shapes that engine 2.192.0 writes. Each engine is a real idle process, so
that pids and start times are real.
"""

import json
import os
import socket
import struct
import subprocess
import sys
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PASSWORD = "a-password-for-tests"


class FakeSession:
    def __init__(self, home, cwd):
        self.id = str(uuid.uuid4())
        self.home, self.cwd = home, cwd
        self.transcript = home / "projects" / "p" / f"{self.id}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        self.engine = None
        self.request = uuid.uuid4().hex
        self._last = None
        self._writing = threading.RLock()
        self.write(type="session-meta", chained=False)

    def write(self, chained=True, **record):
        with self._writing:
            record = {
                "id": str(uuid.uuid4()),
                "timestamp": time.time() * 1000,
                "cwd": str(self.cwd),
                **record,
            }
            if chained:
                record = {"parentId": self._last, **record}
                self._last = record["id"]
            self.append(json.dumps(record).encode() + b"\n")

    def append(self, data):
        with self.transcript.open("ab") as file:
            file.write(data)
        os.utime(self.transcript, (time.time(), time.time()))

    def rename(self, title):
        self.write(chained=False, type="custom-title", customTitle=title)

    def user(self, text, **provider):
        self.request = uuid.uuid4().hex
        content = [{"type": "input_text", "text": text}]
        self.write(type="message", role="user", content=content, providerData=self._provider(**provider))

    def says(self, text="ok", tokens=100):
        self._assistant(text, "completed", usage={"inputTokens": tokens, "outputTokens": 0})

    def fails(self, text="429 quota exhausted"):
        self._assistant(text, "incomplete", skipRun=True)

    def calls(self, command="make test"):
        arguments = json.dumps({"command": command})
        self.write(type="function_call", name="Bash", arguments=arguments, providerData=self._provider())

    def turn(self, text="hello", answer="ok"):
        with self._writing:
            self.user(text)
            self.says(answer)

    def open(self, **options):
        self.engine = FakeEngine(self.home, self, **options)
        return self

    def close(self):
        self.engine.kill()

    @property
    def posts(self):
        """The texts that its present engine was given."""
        return self.engine.posts

    def copies(self, text):
        return self.transcript.read_text(encoding="utf-8").count(json.dumps(text)[1:-1])

    def _assistant(self, text, status, **provider):
        content = [{"type": "output_text", "text": text}]
        self.write(
            type="message",
            role="assistant",
            status=status,
            content=content,
            providerData=self._provider(**provider),
        )

    def _provider(self, **extra):
        return {"conversationRequestId": self.request, **extra}


class FakeEngine:
    """`on_reply(text)` does what the host does with a reply. It may return a status, "reset" or "hang"."""

    running = []  # noqa: RUF012

    def __init__(self, home, session, gateway=True, password=PASSWORD):
        self.session, self.password = session, password
        self.posts, self.requests = [], []
        self.on_reply = session.turn
        self.frozen = False
        self.ended = threading.Event()
        idle = [getattr(sys, "_base_executable", sys.executable), "-S", "-c", "import sys; sys.stdin.read()"]
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)  # noqa: C408
        self.process = subprocess.Popen(idle, **pipes)
        self.pid = self.process.pid
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.engine = self
        self.endpoint = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.pid_file = home / "sessions" / f"{self.pid}.json"
        if gateway:
            write_pid_file(home, self.pid, self.endpoint, session.cwd)
        FakeEngine.running.append(self)

    def kill(self):
        """As `kill -9` does, this leaves the pid file."""
        if not self.ended.is_set():
            self.ended.set()
            self.server.shutdown()
            self.server.server_close()
            self.process.kill()
            self.process.communicate()
            FakeEngine.running.remove(self)


def write_pid_file(home, pid, endpoint, cwd, started_at=None, session=None):
    file = home / "sessions" / f"{pid}.json"
    file.parent.mkdir(exist_ok=True)
    record = {"pid": pid, "sessionId": session or f"interactive-{pid}", "cwd": str(cwd), "endpoint": endpoint}
    file.write_text(json.dumps(record | {"startedAt": (started_at or time.time()) * 1000}))


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):
        # HTTPServer's own looks the host's name up, which can take seconds.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()
        self.server_port = self.server_address[1]

    def handle_error(self, request, client_address):
        """Ticks are killed in mid-request."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        engine = self._engine()
        if self.path.endswith("/auth/status"):
            self._send(200, {"authEnabled": bool(engine.password), "authenticated": self._authorised()})
        elif not self._authorised():
            self._send(401)
        else:
            self._send(200, {"data": {"sessionId": engine.session.id}})

    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
        engine = self._engine()
        if not self._authorised():
            return self._send(401)
        if self.path != f"/api/v1/sessions/{engine.session.id}/reply":
            return self._send(409)
        engine.posts.append(text)
        outcome = engine.on_reply(text)
        if outcome == "hang":
            engine.ended.wait()
        elif outcome == "reset":
            self.connection.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("hh" if os.name == "nt" else "ii", 1, 0)
            )
        else:
            self._send(outcome or 200, {"data": {"delivered": True}})
        return None

    def _engine(self):
        engine = self.server.engine
        engine.requests.append((self.path, self.headers.get("Authorization")))
        if engine.frozen:
            engine.ended.wait()
        return engine

    def _authorised(self):
        password = self.server.engine.password
        return not password or self.headers.get("Authorization") == f"Bearer {password}"

    def _send(self, status, body=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass
