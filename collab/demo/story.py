"""What the user and the desktop app do in the demo. Everything else is collabd and the engines."""

from __future__ import annotations

from collections.abc import Callable

from collab.demo.agents import Agents, collabd
from collab.demo.crew import Crew
from collab.demo.narrator import Narrator
from collab.i18n import _, language
from collab.model.mail import MAIN, Kind, State
from collab.model.titles import title_for
from collab.places import Places
from collab.stage import Hold, Stage, Window, until
from collab.store import Store, messages, read_store, tasks

_PATIENCE_SECONDS = 180


class Story:
    def __init__(self, stage: Stage, say: Callable[[float, str], None]) -> None:
        for env in (stage.env, stage.script_env):
            env["COLLABD_LANG"] = language()
        self.stage, self.crew, self.agents = stage, Crew(stage), Agents()
        self.places = Places(str(stage.home))
        self.windows: list[Window] = []
        self._narrator = Narrator(self.places, say)
        self._topic, self._mains = _("shop"), 0
        stage.model.script = self.agents

    def relay(self) -> tuple[Window, Window]:
        """A worker reports, a new main takes over while the old one is open, and the worker reports again."""
        old, worker = self._open_main(), self._open(_("backend"))
        self._report(worker, _("The cart API is drafted."))
        new = self._open_main()
        self._report(worker, _("The cart API has its tests."))
        old.close()
        return new, worker

    def night(self, main: Window, backend: Window) -> None:
        """Six tasks and no human: a worker that exits after each run, a crash, and a change of main."""
        self._open(_("frontend"))
        crash = Hold()
        self.agents.twists = {
            "t3": crash,
            "t5": collabd("ask", MAIN, _("May guests check out without an account?")),
        }
        self.agents.silent = {main.id}
        self._plan(main)

        self._until(lambda db: crash.reached.is_set())
        backend.kill()
        self.windows.append(self.stage.open(resume=backend.id))

        self._until(lambda db: _question_was_read(db) and len(tasks.open_tasks(db)) == 2)
        self._open_main()
        self._until(lambda db: not tasks.open_tasks(db) and all(m.quiet for m in messages.open_messages(db)))

    def _plan(self, main: Window) -> None:
        backend, frontend, tester = _("backend"), _("frontend"), _("tester")
        graph = [
            (_("Design the order table"), backend),
            (_("Lay out the cart page"), frontend),
            (_("Build the order API"), backend, "--after", "t1"),
            (_("Test the migration"), tester, "--after", "t1"),
            (_("Build the checkout"), frontend, "--after", "t2", "t3"),
            (_("Test the whole purchase"), tester, "--after", "t4", "t5"),
        ]
        self.agents.intend(
            main.id,
            collabd("dispatch", tester, "--json"),
            *(collabd("task", "add", title, "--owner", owner, *after) for title, owner, *after in graph),
        )
        main.prompt(_("Build the checkout tonight."))

    def _report(self, worker: Window, text: str) -> None:
        self.agents.intend(worker.id, collabd("send", MAIN, text))
        worker.prompt(_("Report to main."))
        self._until(
            lambda db: any(
                m.state is State.HANDLED and messages.body(db, m) == text for m in messages.newest(db, 9)
            )
        )

    def _open_main(self) -> Window:
        self._mains += 1
        return self._opened(f"[主控]-[{self._topic}]-{self._mains}")

    def _open(self, role: str) -> Window:
        return self._opened(title_for(self._topic, role))

    def _opened(self, title: str | None) -> Window:
        self.windows.append(self.stage.open(title))
        return self.windows[-1]

    def _run_automation(self, automation: dict[str, str]) -> None:
        """As the app does: a session with the automation's name, which closes when its one run ends."""
        window = self._opened(None)
        self.agents.before_next_step[window.id] = lambda: window.rename(automation["title"])
        window.prompt(automation["prompt"])
        window.close()

    def _until(self, happened: Callable[[Store], bool]) -> None:
        def look() -> bool:
            while not self.agents.automations.empty():
                self._run_automation(self.agents.automations.get())
            db = read_store(self.places)
            try:
                return happened(db)
            finally:
                db.close()
                self._narrator.catch_up()

        until(look, _PATIENCE_SECONDS)


def _question_was_read(db: Store) -> bool:
    return any(m.kind is Kind.QUESTION and m.state is State.HANDLED for m in messages.open_messages(db))
