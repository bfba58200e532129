"""What `hooks/hook.sh` starts: `collabd --tick --hook EVENT [--answer | --engine PID]`."""

from __future__ import annotations

import json

from collab.host.hooks import Event, read_hook
from collab.places import find_places
from collab.store import open_store


def run(event: str, *options: str) -> None:
    """No one sees a hook's errors, and its exit code can cost the user a prompt."""
    places = find_places()
    try:
        hook, db = read_hook(Event(event)), open_store(places)
        if options == ("--answer",):
            from collab.hook.answers import answer

            if reply := answer(places, db, hook):
                print(json.dumps(reply), flush=True)
        else:
            from collab.hook.starting import on_event

            on_event(places, db, hook, int(options[1]) if options else None)
    except Exception:
        from collab import journal

        journal.write_failure(places, "hook-failed")
