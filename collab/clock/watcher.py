"""Being told when a file in a folder is written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer


@contextmanager
def watching(folder: str, on_write: Callable[[], None]) -> Iterator[None]:
    class Handler(FileSystemEventHandler):
        def on_any_event(self, event: FileSystemEvent) -> None:
            on_write()

    observer = Observer()
    # Reading a file raises events too, and would wake us for ever.
    observer.schedule(Handler(), folder, event_filter=[FileCreatedEvent, FileModifiedEvent])
    observer.start()
    try:
        yield
    finally:
        observer.stop()
