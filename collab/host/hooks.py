"""What the host tells a hook, and what a hook may answer."""

from __future__ import annotations

import json
import os
import threading
from enum import StrEnum

# The host writes the payload and closes the pipe at once. A pipe that stays open must not hold us.
_STDIN_SECONDS = 2.0
_MAX_GLANCE_BYTES = 1024 * 1024


class Event(StrEnum):
    SESSION_START = "SessionStart"
    PROMPT = "UserPromptSubmit"
    STOP = "Stop"
    NOTIFICATION = "Notification"
    FILE_CHANGED = "FileChanged"
    PERMISSION = "PermissionRequest"


class Hook:
    """One firing. Fields come and go between engine versions, so each has a default."""

    def __init__(self, event: Event, payload: dict[str, object]) -> None:
        def text(name: str, source: object = payload) -> str:
            value = source.get(name) if isinstance(source, dict) else None
            return value.encode(errors="replace").decode() if isinstance(value, str) else ""

        port, tasks = os.environ.get("SERVER__PORT", ""), payload.get("background_tasks")
        self.event = event
        self.session = text("session_id")
        self.transcript = text("transcript_path")
        self.cwd = text("cwd")
        self.workspace = os.environ.get("CODEBUDDY_PROJECT_DIR") or self.cwd
        self.port = int(port) if port.isdecimal() else None
        self.subagent = bool(text("agent_id")) or "/subagents/" in self.transcript.replace("\\", "/")
        self.turn = text("generation_id")
        self.cleared = text("source") == "clear"
        # The host drops a Stop hook's answer if the turn failed or was cancelled.
        self.can_continue = text("stop_reason") in ("completed", "") and not self.subagent
        self.background = len(tasks) if isinstance(tasks, list) else 0
        self.command = text("command", payload.get("tool_input")) if text("tool_name") == "Bash" else ""
        self.leaves_sandbox = _leaves_sandbox(payload)
        self.asking: str | None = None
        if event is Event.PERMISSION:
            self.asking = self.command or text("tool_name")
        elif text("notification_type") == "permission_prompt":
            self.asking = ""

    def may_be_retitled(self, offset: int) -> bool:
        """Whether its transcript may have a title past that byte."""
        if not os.path.isfile(self.transcript):
            return False
        with open(self.transcript, "rb") as file:
            file.seek(offset)
            unread = file.read(_MAX_GLANCE_BYTES)
        return len(unread) == _MAX_GLANCE_BYTES or b'"custom-title"' in unread


def _leaves_sandbox(payload: dict[str, object]) -> bool:
    """The same event asks for leave to run outside the sandbox. Only an ordinary prompt suggests a `rule`."""
    call, suggested = payload.get("tool_input"), payload.get("permission_suggestions")
    ordinary = isinstance(suggested, list) and any(
        isinstance(one, dict) and "rule" in one for one in suggested
    )
    return not ordinary or (isinstance(call, dict) and bool(call.get("dangerouslyDisableSandbox")))


def read_hook(event: Event) -> Hook:
    chunks: list[bytes] = []
    if not os.isatty(0):
        reader = threading.Thread(target=_read_stdin, args=(chunks,), daemon=True)
        reader.start()
        reader.join(_STDIN_SECONDS)
    try:
        payload = json.loads(b"".join(chunks))
    except (ValueError, RecursionError):
        payload = None
    return Hook(event, payload if isinstance(payload, dict) else {})


def _read_stdin(chunks: list[bytes]) -> None:
    while chunk := os.read(0, 1 << 16):
        chunks.append(chunk)


def start_answer(watch: str, context: str) -> object:
    extra = {"additionalContext": context} if context else {}
    # Without suppressOutput, engines before 2.192 show the model this very JSON.
    return {
        "suppressOutput": True,
        "hookSpecificOutput": {"hookEventName": Event.SESSION_START, "watchPaths": [watch], **extra},
    }


def continue_answer(text: str) -> object:
    return {"decision": "block", "reason": text}


def allow_answer() -> object:
    return {"hookSpecificOutput": {"hookEventName": Event.PERMISSION, "decision": {"behavior": "allow"}}}
