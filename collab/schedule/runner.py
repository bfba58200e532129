"""The process that runs a command and reports its end. It is never the tick, which may die at any time."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import threading
import time

from collab import processes, tickers
from collab.background import attending
from collab.errors import Unreadable
from collab.host.children import NO_CONSOLE, outside_any_session
from collab.i18n import Phrase, _
from collab.interrupts import on_interrupt
from collab.layout import Layout
from collab.model.jobs import Job, Run, RunState
from collab.places import Places
from collab.schedule import grants, logs, outcomes
from collab.schedule.decoding import Decoder
from collab.schedule.execution import Ending, execute, shown
from collab.schedule.grants import Command
from collab.schedule.sights import Sight
from collab.spans import span
from collab.store import Store, jobs, runs


def spawn(places: Places, run: Run) -> None:
    from collab.setup import scripts

    installed = os.path.exists(Layout(places).start)
    ours = scripts.argv(places) if installed else [sys.executable, "-P", "-m", "collab"]
    process = subprocess.Popen(
        [*ours, "--home", places.home, "job", "execute", str(run.id)],
        cwd=places.home,
        env=outside_any_session(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=NO_CONSOLE,
    )
    threading.Thread(target=process.wait, daemon=True).start()


def run_job(places: Places, db: Store, run_id: int) -> None:
    """A run may be started twice, by a tick and by the one that takes over. Only one claims it."""
    run, now = runs.get(db, run_id), time.time()
    job = jobs.get(db, run.job) if run else None
    if not (run and job and run.state is RunState.PENDING) or tickers.is_retired(places, db, now):
        return
    run = runs.move(db, run, RunState.RUNNING, now, pid=os.getpid(), started_at=now, due_at=None)
    if not run:
        return
    try:
        command = grants.require(job.spec).command
        if job.next_at is None and not any(o.job == job.id and o.id != run.id for o in runs.open_runs(db)):
            grants.revoke(job.spec)
    except Unreadable as error:
        outcomes.fail(db, run, error.why, now)
        return
    if command:
        Runner(places, db, run, job).perform(command, outside_any_session(), job.spec.encoding)


class Runner:
    def __init__(self, places: Places, db: Store, run: Run, job: Job | None) -> None:
        self._places, self._db, self._run, self._job = places, db, run, job
        self.log_path = logs.path_for(places, run.id, [one.id for one in runs.open_runs(db) if one.pid])
        self._signalled = False

    def perform(self, command: Command, env: dict[str, str], encoding: str) -> Ending:
        watch = self._job if self._job and self._job.spec.watch else None
        decoder = Decoder(self._places.home, encoding)
        sight, log = Sight(), logs.Log(self.log_path, f"# {self._run.id}: {shown(command)}", decoder)
        # On Windows a Python would write to a pipe in the code page.
        env = {"PYTHONIOENCODING": encoding, **env}
        with attending(self._places), on_interrupt(self._interrupt):
            with contextlib.closing(log):
                ending = execute(
                    command, env, log, self._note_child, self._must_end, sight.take if watch else None
                )
            if not watch:
                self._report(command, ending, log.tail())
            elif ending.code == 0:
                outcomes.compare(self._db, self._run, watch, sight.text(decoder), time.time())
            else:
                outcomes.fail(self._db, self._run, self._with_log(ending), time.time())
        return ending

    def _note_child(self, pid: int) -> None:
        run, since = self._run, processes.started_at(pid)
        self._run = runs.move(self._db, run, run.state, time.time(), child=pid, child_since=since) or run

    def _with_log(self, ending: Ending) -> Phrase:
        return Phrase("{summary}, log {log}", summary=ending.summary, log=self.log_path)

    def _report(self, command: Command, ending: Ending, tail: str) -> None:
        job, now, faulty = self._job, time.time(), ending.code != 0
        lines = [
            job.spec.text if job else "",
            _("Command: {command}", command=shown(command)),
            _("Ended after {duration}: {summary}", duration=span(ending.seconds), summary=ending.summary),
            _("Log: {log}", log=self.log_path),
            tail and outcomes.untrusted(tail),
        ]
        body, detail = "\n".join(filter(None, lines)), self._with_log(ending)
        with self._db:
            told = outcomes.report(self._db, self._run, job, body, now, faulty=faulty, detail=detail)
            if told and faulty and job and not job.spec.detached:
                outcomes.alert_failure(self._db, told, detail, now)

    def _must_end(self) -> Phrase | None:
        if self._signalled:
            return Phrase("it was interrupted")
        if tickers.is_retired(self._places, self._db, self._run.started_at or 0):
            return Phrase("it was ended because collabd was paused or replaced")
        if self._job and not jobs.get(self._db, self._job.id):
            return Phrase("its job was removed")
        return None

    def _interrupt(self) -> None:
        self._signalled = True
