"""What a transcript says so far: its title, whether a turn is running, and what became of our mail."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import StrEnum

import msgspec

from collab.host.records import NOT_PROMPTS, Record
from collab.model import titles
from collab.model.mail import MARKER, QUESTION_MARKER

_OUR_CALL = r""""command"\s*:\s*"\s*(?:'[^']*/|[^\s"]*/)?collabd'?[\s"]"""
# Mail in flight is far less than this. The cap bounds a first reading of a very old transcript.
_MAX_RECEIPTS = 2000
_MAX_CLOSING_CHARS = 20_000


class Tail(StrEnum):
    RESTING = "resting"
    RUNNING = "running"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Progress(StrEnum):
    SEEN = "seen"
    FAILED = "failed"
    CANCELLED = "cancelled"
    ACTED = "acted"
    # The context was summarised before any turn took it up, so the model never had the text.
    COMPACTED = "compacted"
    # The id is in a record of a shape that we do not know, so nothing can be concluded.
    UNCLEAR = "unclear"


class Receipt(msgspec.Struct, omit_defaults=True):
    progress: Progress = msgspec.field(name="stage")
    error: str = ""
    # The latest records that descend from the one with the id.
    lineage: list[str] = []
    # The last text of the turn, if this was its only question; '' if there were several.
    closing: str | None = None
    compacted_at: float = 0


class Reading(msgspec.Struct, omit_defaults=True):
    offset: int = 0
    seal: int = 0
    cwd: str = ""
    last_cwd: str = ""
    created_at: float = 0
    title: str = ""
    ai_title: str = ""
    marked_at: float = 0
    tail: Tail = Tail.RESTING
    tail_at: float = 0
    error: str = ""
    request: str = ""
    # When one of the user's own hooks last refused a prompt, which leaves no record of the prompt.
    blocked_at: float = 0
    blocked_by: str = ""
    prompted_at: float = 0
    # The questions that the running turn was given.
    questions: list[str] = []
    context_tokens: int = 0
    # When the user last typed, or the agent last used a tool other than collabd.
    worked_at: float = 0
    understood: int = 0
    strange: int = 0
    receipts: dict[str, Receipt] = {}

    def awaits_turn(self) -> bool:
        return any(receipt.lineage for receipt in self.receipts.values())

    def redact(self, blank: Callable[[str], str]) -> None:
        """Pass the texts that were kept from the transcript through `blank`, before they are stored."""
        self.error, self.blocked_by = (text and blank(text) for text in (self.error, self.blocked_by))
        for receipt in self.receipts.values():
            receipt.error = receipt.error and blank(receipt.error)
            receipt.closing = receipt.closing and blank(receipt.closing)

    def take(self, record: Record | None, line: bytes) -> None:
        if record is None or not (record.type == "message" or record.type in NOT_PROMPTS):
            self.strange += record is None
            self._note_unclear(line)
        if record is None:
            return
        self.cwd = self.cwd or record.cwd or ""
        self.last_cwd = record.cwd or self.last_cwd
        self.created_at = self.created_at or record.at
        self._follow(record)
        if record.type == "custom-title" and record.custom_title and record.custom_title.strip():
            self._retitle(record.custom_title.strip(), record.at)
        elif record.type == "ai-title":
            self.ai_title = record.ai_title or self.ai_title
        elif record.type == "message" and not record.provider.is_compact_internal:
            self.understood += 1
            (self._prompt if record.role == "user" else self._answer)(record)
        elif record.type in ("function_call", "function_call_result", "reasoning"):
            self._move(Tail.RUNNING, record)
            if record.type == "function_call" and not re.search(_OUR_CALL, str(record.arguments)[:1000]):
                self.worked_at = record.at

    def _retitle(self, title: str, at: float) -> None:
        old, new = titles.mark_of(self.title), titles.mark_of(title)
        if new and (not old or old.role != new.role):
            self.marked_at = at or self.created_at
        self.title = title[:200]

    def _move(self, tail: Tail, record: Record) -> None:
        self.tail, self.tail_at = tail, record.at
        self.request = record.provider.conversation_request_id or self.request
        if usage := record.provider.usage:
            self.context_tokens = (usage.input_tokens or 0) + (usage.output_tokens or 0)

    def _prompt(self, record: Record) -> None:
        ids = re.findall(MARKER, record.text)
        asked = re.findall(QUESTION_MARKER, record.text)
        if not record.provider.skip_run:
            by_user = not ids and not record.provider.is_meta
            # What is said from here on answers something else.
            if by_user or self.tail is Tail.CANCELLED or (asked and self.tail is Tail.FAILED):
                self._close_questions("")
            self._move(Tail.RUNNING, record)
            self.prompted_at = record.at
            if by_user:
                self.worked_at = record.at
        self.questions += asked
        for message_id in ids:
            earlier = self.receipts.get(message_id)
            if not earlier or earlier.progress in (Progress.UNCLEAR, Progress.COMPACTED):
                self._file(message_id, Receipt(Progress.SEEN, lineage=[record.id or ""]))

    def _answer(self, record: Record) -> None:
        if record.role != "assistant":
            return
        if record.status == "incomplete":
            self._move(Tail.CANCELLED if record.interrupted else Tail.FAILED, record)
            self.error = _error_of(record)
        elif record.provider.hook_status == "blocked":
            self.blocked_at, self.blocked_by = record.at, _error_of(record)
        elif not record.provider.skip_run:
            # Without usage, a tool call follows.
            self._move(Tail.RESTING if record.provider.usage else Tail.RUNNING, record)
            if self.tail is Tail.RESTING:
                self._close_questions(record.text)

    def _close_questions(self, last_words: str) -> None:
        closing = last_words[-_MAX_CLOSING_CHARS:].strip() if len(self.questions) == 1 else ""
        for receipt in filter(None, map(self.receipts.get, self.questions)):
            receipt.closing = closing
        self.questions = []

    def _follow(self, record: Record) -> None:
        parent = record.parent_id or record.logical_parent_id
        for receipt in self.receipts.values():
            if parent not in receipt.lineage:
                continue
            receipt.lineage = [*receipt.lineage[-15:], record.id or ""]
            spoke = record.role == "assistant" and not record.provider.is_compact_internal
            if record.type == "function_call" or (
                spoke and record.status == "completed" and not record.provider.skip_run
            ):
                receipt.progress, receipt.error, receipt.lineage = Progress.ACTED, "", []
            elif spoke and record.status == "incomplete":
                receipt.progress = Progress.CANCELLED if record.interrupted else Progress.FAILED
                receipt.error = _error_of(record)
            elif record.provider.is_compacted and receipt.progress is not Progress.CANCELLED:
                receipt.progress, receipt.compacted_at, receipt.lineage = Progress.COMPACTED, record.at, []

    def _note_unclear(self, line: bytes) -> None:
        for message_id in re.findall(MARKER, line.decode(errors="replace")):
            if message_id not in self.receipts:
                self._file(message_id, Receipt(Progress.UNCLEAR))

    def _file(self, message_id: str, receipt: Receipt) -> None:
        self.receipts[message_id] = receipt
        if len(self.receipts) > _MAX_RECEIPTS:
            del self.receipts[next(iter(self.receipts))]


def _error_of(record: Record) -> str:
    return record.text[:300]
