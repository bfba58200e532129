"""The chat-completions wire format: read a request, write a streamed answer."""

import json
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, TypeAlias

from collab.stage.steps import Say, Tool, Usage

Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """One call of the model by an engine."""

    session: str | None
    messages: list[Json] = field(repr=False)
    tools: tuple[str, ...] = field(repr=False)
    texts: tuple[str, ...]
    """What was said as the user since the model last spoke, without the engine's reminders and tags."""
    results: tuple[str, ...]
    """What tools returned since the model last spoke."""
    monotonic: float = field(default_factory=time.monotonic)

    @property
    def text(self) -> str:
        return "\n".join(self.texts)

    @property
    def news(self) -> str:
        """Like `text`, but untouched: with reminders, which is how a hook's context arrives."""
        return "\n".join(_said(_since_answer(self.messages)))


def read_request(headers: Mapping[str, str], body: Json) -> Request:
    fresh = _since_answer(body["messages"])
    return Request(
        session=headers.get("x-conversation-id"),
        messages=body["messages"],
        tools=tuple(tool["function"]["name"] for tool in body.get("tools") or ()),
        texts=tuple(_unwrap(text) for text in _said(fresh) if not _is_reminder(text)),
        results=tuple("\n".join(_texts(message)) for message in fresh if message["role"] == "tool"),
    )


def _since_answer(messages: list[Json]) -> list[Json]:
    tail = takewhile(lambda message: message["role"] not in ("assistant", "system"), reversed(messages))
    return list(tail)[::-1]


def _said(messages: list[Json]) -> list[str]:
    return [text for message in messages if message["role"] == "user" for text in _texts(message)]


def _texts(message: Json) -> list[str]:
    content = message.get("content") or []
    return [content] if isinstance(content, str) else [part["text"] for part in content if "text" in part]


def _is_reminder(text: str) -> bool:
    return text.lstrip().startswith("<system-reminder") and text.rstrip().endswith("</system-reminder>")


def _unwrap(text: str) -> str:
    return text.removeprefix("<user_query>").removesuffix("</user_query>")


def stream(step: Say | Tool, usage: Usage) -> bytes:
    head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": "chat.completion.chunk", "model": "scripted"}
    delta, reason = ({"content": step.text}, "stop") if isinstance(step, Say) else (_call(step), "tool_calls")
    chunks = [
        {**head, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": _usage(usage)},
    ]
    return "".join(f"data: {event}\n\n" for event in [*map(json.dumps, chunks), "[DONE]"]).encode()


def _call(tool: Tool) -> Json:
    function = {"name": tool.name, "arguments": json.dumps(tool.arguments)}
    call = {"index": 0, "id": f"call_{uuid.uuid4().hex[:24]}", "type": "function", "function": function}
    return {"tool_calls": [call]}


def _usage(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
    }
