"""The rules for changing tasks. The caller holds one transaction, so that taking a task is atomic."""

from __future__ import annotations

import graphlib

from collab.errors import CollabError
from collab.i18n import _
from collab.model.mail import MAIN, Origin, Sender
from collab.model.tasks import TRANSITIONS, Task, TaskState, task_id
from collab.model.titles import fold, same_role
from collab.store import Store, tasks

MAX_OPEN_TASKS = 2000


class Ledger:
    """One team's tasks, as one agent or script may change them."""

    def __init__(self, db: Store, team: str, actor: Sender, now: float) -> None:
        self._db, self._team, self._actor, self._now = db, team, actor, now

    def find(self, typed: str) -> Task:
        number = fold(typed).lstrip("t#")
        task = (
            tasks.get(self._db, self._team, int(number)) if number.isdecimal() and len(number) < 10 else None
        )
        if not task:
            raise CollabError(_("This team has no task {id}. `collabd task list` shows them.", id=typed))
        return task

    def open_tasks(self) -> list[Task]:
        return tasks.open_tasks(self._db, self._team)

    def add(self, title: str, detail: str, owner: str | None, needs: list[Task]) -> Task:
        if len(self.open_tasks()) >= MAX_OPEN_TASKS:
            raise CollabError(
                _("This team has {count} open tasks. Finish or cancel some first.", count=MAX_OPEN_TASKS)
            )
        task = self.find(str(tasks.add(self._db, self._team, title, detail, owner, self._now)))
        return self.require(task, needs) if needs else task

    def require(self, task: Task, needs: list[Task]) -> Task:
        for need in needs:
            if need.state is TaskState.CANCELLED:
                raise _wrong_state(need)
        if task.state is not TaskState.PENDING:
            raise _wrong_state(task)
        graph = {other.number: set(other.needs) for other in self.open_tasks()}
        graph[task.number] |= {need.number for need in needs}
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            cycle = " → ".join(map(task_id, reversed(error.args[1])))
            raise CollabError(
                _("That would make a cycle: {cycle}. Nothing was changed.", cycle=cycle)
            ) from None
        tasks.add_needs(self._db, task.number, (need.number for need in needs))
        return self._change(task)

    def take(self, task: Task | None) -> Task:
        """The task named, or else the first that is ready for the actor."""
        actor = self._actor
        if actor.origin is Origin.AGENT and not actor.role:
            raise CollabError(_("This session has no role. Run `collabd join ROLE` first."))
        ready = [one for one in self.open_tasks() if one.is_ready and (not one.owner or self._owns(one))]
        task = task or min(ready, key=lambda one: not one.owner, default=None)
        if not task:
            raise CollabError(_("No task is ready for you."))
        self._check_owner(task)
        self._check_needs(task)
        # A successor takes over what its role was running.
        inherited = task.state is TaskState.RUNNING and self._owns(task) and task.session != actor.session
        if inherited:
            return self._change(task, session=actor.session)
        return self._move(task, TaskState.RUNNING, owner=task.owner or actor.role, session=actor.session)

    def report(self, task: Task, state: TaskState, remark: str) -> Task:
        """Done, with its evidence, or blocked, with its reason."""
        self._check_owner(task)
        if state is TaskState.DONE:
            self._check_needs(task)
        return self._move(
            task, state, remark=remark, owner=task.owner or self._actor.role, session=self._actor.session
        )

    def accept(self, task: Task) -> Task:
        self._check_main()
        return self._move(task, TaskState.ACCEPTED)

    def reopen(self, task: Task, why: str) -> Task:
        self._check_owner(task)
        return self._move(task, TaskState.PENDING, remark=why, session=None)

    def assign(self, task: Task, owner: str) -> Task:
        self._check_owner(task)
        if not task.is_open:
            raise _wrong_state(task)
        return self._change(task, owner=owner, state=TaskState.PENDING, session=None)

    def cancel(self, chosen: list[Task]) -> list[Task]:
        self._check_main()
        numbers = {task.number for task in chosen}
        if stranded := [
            t.id for t in self.open_tasks() if t.number not in numbers and numbers & set(t.needs)
        ]:
            raise CollabError(
                _("These tasks wait for it, so cancel them with it: {ids}.", ids=" ".join(stranded))
            )
        return [self._move(task, TaskState.CANCELLED) for task in chosen]

    def _move(self, task: Task, state: TaskState, **columns: object) -> Task:
        if state not in TRANSITIONS[task.state]:
            raise _wrong_state(task)
        return self._change(task, state=state, **columns)

    def _change(self, task: Task, **columns: object) -> Task:
        tasks.update(self._db, task, self._now, **columns)
        return self.find(task.id)

    def _owns(self, task: Task) -> bool:
        return bool(task.owner and self._actor.role and same_role(task.owner, self._actor.role))

    def _leads(self) -> bool:
        """A script speaks for the user."""
        return self._actor.origin is not Origin.AGENT or (self._actor.role, self._actor.team) == (
            MAIN,
            self._team,
        )

    def _check_main(self) -> None:
        if not self._leads():
            raise CollabError(_("Only main may do that."))

    def _check_owner(self, task: Task) -> None:
        if task.owner and not self._owns(task) and not self._leads():
            raise CollabError(_("{id} belongs to {owner}.", id=task.id, owner=task.owner))

    def _check_needs(self, task: Task) -> None:
        if task.waits_for:
            raise CollabError(
                _(
                    "{id} waits for {ids} to be accepted.",
                    id=task.id,
                    ids=" ".join(map(task_id, task.waits_for)),
                )
            )


def _wrong_state(task: Task) -> CollabError:
    return CollabError(
        _(
            "{id} is {state}; its owner is {owner}. Nothing was changed.",
            id=task.id,
            state=task.state.phrase,
            owner=task.owner or "-",
        )
    )
