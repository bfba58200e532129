"""Every word that the page's script shows. It fills in the placeholders that are passed through here."""

from __future__ import annotations

from collab.i18n import _
from collab.model.mail import Kind, State
from collab.model.tasks import TaskState


def words() -> dict[str, object]:
    count, when = "{count}", "{when}"
    return {
        "title": _("collabd board"),
        "needsOne": _("One thing needs you"),
        "needsMany": _("{count} things need you", count=count),
        "since": _("Since {when}", when=when),
        "open": _("Open the session"),
        "more": _("Show {count} more", count=count),
        "leftOut": _("and {count} more: `collabd digest --all`", count=count),
        "units": {
            "task": (_("task"), _("tasks")),
            "mail": (_("message"), _("messages")),
            "wakeups": (_("wake-up"), _("wake-ups")),
        },
        "costNote": _("Turns that collabd started. Only the host knows the bill."),
        "live": _("Live, written {when}", when=when),
        "resting": _("Nothing was owed {when}", when=when),
        "copy": _("A copy, made {when}", when=when),
        "stale": _("Stale, written {when}", when=when),
        "staleHelp": _(
            "No tick has written this page since {when}, so it may be out of date."
            " Type anything in a session, or run `collabd board`.",
            when=when,
        ),
        "restingHelp": _(
            "Nothing was owed at {when}, and no tick has had news since. `collabd board` looks again now.",
            when=when,
        ),
        "theme": _("Light or dark"),
        "timeline": _("Timeline"),
        "hint": _("Drag to move. Ctrl and the wheel, or a double click, zooms."),
        "dense": _("{count} messages here. Zoom in to see each as an arrow.", count=count),
        "newest": _("Only the newest {count} are on the board; `collabd log` searches all.", count=count),
        "zoomIn": _("Zoom in"),
        "zoomOut": _("Zoom out"),
        "all": _("All"),
        "handover": _("handover"),
        "size": _("{size} of {limit} MiB", size="{size}", limit="{limit}"),
        "tasks": _("Tasks"),
        "progress": _("{done} of {count} accepted", done="{done}", count=count),
        "messages": _("Messages"),
        "search": _("Search"),
        "noMessages": _("No messages."),
        "noTeam": _("There is no team yet. Start the title of a session with [主控]."),
        "whole": _("`collabd show {id}` prints all of it.", id="{id}"),
        "replyTo": _("In reply to {id}", id="{id}"),
        "states": {state: state.phrase.local() for state in State},
        "taskStates": {state: state.phrase.local() for state in TaskState},
        "kinds": {
            Kind.QUESTION: _("question"),
            Kind.ANSWER: _("answer"),
            Kind.PROVISIONAL: _("provisional answer"),
            Kind.BRIEF: _("brief"),
        },
    }
