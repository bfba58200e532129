"""Running one command to its end, with no shell and with bounded memory."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO

from msgspec import Struct

from collab import processes
from collab.errors import CollabError
from collab.host.children import NO_CONSOLE
from collab.host.credentials import without_password
from collab.i18n import Phrase, _
from collab.schedule.grants import Command
from collab.schedule.logs import Log
from collab.spans import span

_POLL_SECONDS = 0.25
# For a process to end when asked, and for its last output. A child that it left behind may hold the pipe.
_GRACE_SECONDS = 2
# Linux works a start time out from the time of boot, which can shift by a second.
_SAME_START_SECONDS = 1.5
_MAX_SHOWN_CHARS = 300
_MAX_ARGV_CHARS = 32_000


class Ending(Struct):
    # None if it never started or was ended.
    code: int | None
    summary: Phrase
    seconds: float = 0


def command_here(home: str, argv: list[str], timeout: float | None) -> Command:
    """A command as this shell would run it."""
    program = shutil.which(argv[0])
    if not program:
        raise CollabError(
            _(
                "There is no program {name}. No shell is used: for a pipeline, use sh -c.",
                name=repr(argv[0][:80]),
            )
        )
    is_batch = sys.platform == "win32" and program.lower().endswith((".bat", ".cmd"))
    if is_batch and (sign := re.search(r'[&|<>^%"\r\n]', "".join(argv[1:]))):
        raise CollabError(
            _(
                "{name} is a batch file, so cmd.exe would act on the {sign} in its arguments."
                " Put the call in a script.",
                name=argv[0],
                sign=repr(sign[0]),
            )
        )
    line = " ".join(argv)
    if len(line) > _MAX_ARGV_CHARS or without_password(home, line) != line:
        raise CollabError(_("The command is too long, or holds the gateway's password. Put it in a script."))
    return Command(argv, os.getcwd(), os.environ.get("PATH", ""), timeout)


def shown(command: Command) -> str:
    line = shlex.join(command.argv)
    return line if len(line) <= _MAX_SHOWN_CHARS else f"{line[:_MAX_SHOWN_CHARS]}…"


def execute(
    command: Command,
    env: dict[str, str],
    log: Log,
    started: Callable[[int], None],
    must_end: Callable[[], Phrase | None],
    stdout: Callable[[bytes], None] | None = None,
) -> Ending:
    """Everything that it prints goes to the log, or with `stdout` only its errors do."""
    began = time.monotonic()
    try:
        process = _start(command, env, apart=stdout is not None)
    except OSError as error:
        return Ending(None, Phrase("it could not be started: {error}", error=str(error)))
    pipes = [(process.stdout, stdout), (process.stderr, log.take)] if stdout else [(process.stdout, log.take)]
    readers = [threading.Thread(target=_drain, args=pipe, daemon=True) for pipe in pipes]
    for reader in readers:
        reader.start()
    try:
        started(process.pid)
        cut_short = _await(process, command, log, must_end)
    finally:
        if process.poll() is None:
            _end_tree(process.pid)
            process.wait()
    for reader in readers:
        reader.join(_GRACE_SECONDS)
    code = None if cut_short else process.returncode
    return Ending(
        code, cut_short or Phrase("exit code {code}", code=process.returncode), time.monotonic() - began
    )


def _start(command: Command, env: dict[str, str], apart: bool) -> subprocess.Popen[bytes]:
    name, *rest = command.argv
    # As it was found when it was added. Windows would search our own PATH and folder, and miss a .cmd.
    with contextlib.chdir(command.cwd):
        found = shutil.which(name, path=command.search_path)
        program = os.path.abspath(found) if found else name
    return subprocess.Popen(
        [program, *rest],
        bufsize=0,
        cwd=command.cwd,
        env={**env, "PATH": command.search_path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if apart else subprocess.STDOUT,
        creationflags=NO_CONSOLE,
    )


def _drain(pipe: IO[bytes], take: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(65536):
            take(chunk)


def _await(
    process: subprocess.Popen[bytes], command: Command, log: Log, must_end: Callable[[], Phrase | None]
) -> Phrase | None:
    began = time.monotonic()
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return None
        if command.timeout and time.monotonic() - began > command.timeout:
            return Phrase("it was ended at its time limit of {limit}", limit=span(command.timeout))
        if why := must_end():
            return why
        log.save()


def end_stray(pid: int, since: float) -> None:
    """End a command whose runner has gone, unless its pid is now another process's."""
    started = processes.started_at(pid)
    if started is not None and abs(started - since) < _SAME_START_SECONDS:
        _end_tree(pid)


def _end_tree(pid: int) -> None:
    import psutil

    tree: list[psutil.Process] = []
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        tree = [root, *root.children(recursive=True)]
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for member in tree:
            with contextlib.suppress(psutil.Error):
                end(member)
        with contextlib.suppress(psutil.AccessDenied):
            tree = psutil.wait_procs(tree, _GRACE_SECONDS)[1]
