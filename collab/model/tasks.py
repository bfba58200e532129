"""What a task is, and the states that it moves through."""

from __future__ import annotations

from collections import namedtuple

from collab.i18n import Worded


class TaskState(Worded):
    PENDING = "pending"
    RUNNING = "running"
    BLOCKED = "blocked"
    DONE = "done"
    ACCEPTED = "accepted"
    CANCELLED = "cancelled"


TRANSITIONS = {
    TaskState.PENDING: {TaskState.RUNNING, TaskState.BLOCKED, TaskState.DONE, TaskState.CANCELLED},
    TaskState.RUNNING: {TaskState.PENDING, TaskState.BLOCKED, TaskState.DONE, TaskState.CANCELLED},
    TaskState.BLOCKED: {TaskState.PENDING, TaskState.RUNNING, TaskState.DONE, TaskState.CANCELLED},
    TaskState.DONE: {TaskState.PENDING, TaskState.ACCEPTED, TaskState.CANCELLED},
    TaskState.ACCEPTED: set(),
    TaskState.CANCELLED: set(),
}


class Task(
    namedtuple(
        "Task",
        "number team title detail owner session state remark version created_at changed_at needs waits_for",
    )
):
    number: int
    team: str
    title: str
    detail: str
    owner: str | None
    session: str | None
    state: TaskState
    remark: str
    version: int
    created_at: float
    changed_at: float
    needs: tuple[int, ...]
    # Those of `needs` that main has not accepted yet.
    waits_for: tuple[int, ...]

    @property
    def id(self) -> str:
        return task_id(self.number)

    @property
    def is_ready(self) -> bool:
        return self.state is TaskState.PENDING and not self.waits_for

    @property
    def is_open(self) -> bool:
        return bool(TRANSITIONS[self.state])


def task_id(number: int) -> str:
    return f"t{number}"


def idle_key(open_tasks: list[Task]) -> str:
    """Main is woken about an idle team once for each state of its ledger."""
    return f"idle {open_tasks[0].id} {len(open_tasks)} {sum(task.version for task in open_tasks)}"
