"""How tasks are shown."""

from __future__ import annotations

from collab.commands._tables import clip, table
from collab.i18n import _
from collab.model.tasks import Task, task_id
from collab.model.titles import short_name


def task_data(task: Task) -> dict[str, object]:
    return {
        "id": task.id,
        "title": task.title,
        "state": task.state,
        "owner": task.owner and short_name(task.owner),
        "ready": task.is_ready,
        "after": [task_id(number) for number in task.needs],
        "detail": task.detail,
        "remark": task.remark,
        "changed_at": task.changed_at,
    }


def task_lines(tasks: list[Task]) -> list[str]:
    def note(task: Task) -> str:
        waits = " ".join(map(task_id, task.waits_for))
        return _("after {ids}", ids=waits) if waits and task.is_open else clip(task.remark, 40)

    return table(
        [
            (
                t.id,
                t.state.phrase.local(),
                clip(short_name(t.owner or "-"), 20),
                clip(t.title, 50),
                note(t),
            )
            for t in tasks
        ]
    )


def task_text(task: Task) -> list[str]:
    heading = f"{task.id}  {task.state.phrase.local()}  {short_name(task.owner or '-')}  {task.title}"
    after = task.needs and _("after {ids}", ids=" ".join(map(task_id, task.needs)))
    return [line for line in (heading, after or "", task.detail, task.remark) if line]
