"""The shape of a transcript's lines."""

from __future__ import annotations

import json
from typing import Any

import msgspec

# Types that cannot be a prompt, so that our marker in them means nothing.
NOT_PROMPTS = frozenset(
    ("function_call", "function_call_result", "reasoning", "summary", "topic", "custom-title", "ai-title")
)


class Usage(msgspec.Struct, rename="camel"):
    input_tokens: int | None = None
    output_tokens: int | None = None


class Provider(msgspec.Struct, rename="camel"):
    skip_run: bool | None = None
    hook_status: str | None = None
    is_meta: bool | None = None
    is_compact_internal: bool | None = None
    is_compacted: bool | None = None
    conversation_request_id: str | None = None
    usage: Usage | None = None


class Block(msgspec.Struct):
    text: str | None = None


class Record(msgspec.Struct, rename="camel"):
    type: str
    id: str | None = None
    parent_id: str | None = None
    logical_parent_id: str | None = None
    timestamp: float = 0
    role: str | None = None
    status: str | None = None
    cwd: str | None = None
    content: list[Block] | str | None = None
    arguments: Any = None
    custom_title: str | None = None
    ai_title: str | None = None
    provider_data: Provider | None = None

    @property
    def at(self) -> float:
        return self.timestamp / 1000

    @property
    def provider(self) -> Provider:
        return self.provider_data or Provider()

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(block.text for block in self.content if block.text)
        return self.content or ""

    @property
    def interrupted(self) -> bool:
        return self.text == "Interrupted by user"


def decode(line: bytes) -> Record | None:
    try:
        return msgspec.json.decode(line, type=Record)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    # The host can cut an emoji in half, and msgspec refuses a lone surrogate even in a field that it skips.
    try:
        return msgspec.json.decode(
            json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace"), type=Record
        )
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
