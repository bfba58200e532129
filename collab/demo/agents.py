"""The scripted model's part: each session does what its mail tells it to, through its Bash tool."""

from __future__ import annotations

import json
import queue
import re
import shlex
from collections import defaultdict, deque
from collections.abc import Callable

from collab.i18n import _
from collab.stage import Bash, Request, Say, Step


def collabd(*argv: str) -> Bash:
    return Bash(shlex.join(("collabd", *argv)))


class Agents:
    def __init__(self) -> None:
        # What `collabd dispatch` printed. The demo stands in for the app, and runs these.
        self.automations: queue.SimpleQueue[dict[str, str]] = queue.SimpleQueue()
        # What happens between taking a task and finishing it, for those with a twist.
        self.twists: dict[str, Step] = {}
        self.silent: set[str | None] = set()
        self.before_next_step: dict[str | None, Callable[[], None]] = {}
        self._plans: defaultdict[str | None, deque[Step]] = defaultdict(deque)
        self._unfinished: dict[str | None, str] = {}

    def intend(self, session: str, *steps: Step) -> None:
        self._plans[session].extend(steps)

    def __call__(self, request: Request) -> Step:
        plan = self._plans[request.session]
        self.before_next_step.pop(request.session, lambda: None)()
        for result in request.results:
            if found := re.search(r'\{"role".*"prompt".*\}', result):
                self.automations.put(json.loads(found[0]))
        plan.extend(self._reactions(request.session, request.news))
        return plan.popleft() if plan else Say(_("Noted."))

    def _reactions(self, session: str | None, news: str) -> list[Step]:
        steps: list[Step] = [
            Bash(command) for command in re.findall(r"`(collabd join [^`]+--team [^`]+)`", news)
        ]
        for task in re.findall(r"`collabd task take (t\d+)`", news):
            twist = self.twists.pop(task, None)
            steps += [collabd("task", "take", task), twist or _done(task)]
            if twist:
                self._unfinished[session] = task
        answered = re.search(r"\[collabd m-\w+\].*\n" + re.escape(_decision()), news)
        if session in self._unfinished and (answered or "`collabd task show t" in news):
            steps.append(_done(self._unfinished.pop(session)))
        if accepted := re.findall(r"`collabd task accept (t\d+)`", news):
            steps.append(collabd("task", "accept", *accepted))
        for role in set(re.findall(r"`collabd dispatch ([^`]+)`.*`collabd task assign t", news)):
            steps.append(collabd("dispatch", role, "--json"))
        if session not in self.silent:
            steps += [
                collabd("reply", asked, _decision()) for asked in re.findall(r" reply (m-\w+) TEXT", news)
            ]
        return steps


def _done(task: str) -> Step:
    return collabd("task", "done", task, _("Its tests pass."))


def _decision() -> str:
    return _("Yes, allow guest checkout.")
