"""Bring the Chinese catalogue up to date with the source, and compile it."""

import io
import sys
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from collab.model.approvals import ApprovalState
from collab.model.jobs import RunState
from collab.model.mail import State
from collab.model.tasks import TaskState

ROOT = Path(__file__).resolve().parent.parent
PO = ROOT / "collab" / "locale" / "zh" / "LC_MESSAGES" / "collabd.po"


def source_texts() -> list[str]:
    files = sorted([*(ROOT / "collab").rglob("*.py"), ROOT / "scripts" / "bootstrap.py"], key=Path.as_posix)
    keywords = dict.fromkeys(("_", "Phrase"))
    found = (
        text for file in files for _line, text, *_rest in extract.extract_from_file("python", file, keywords)
    )
    states = (state.phrase for kind in (State, TaskState, RunState, ApprovalState) for state in kind)
    return list(dict.fromkeys(map(str, [*found, *states])))


def catalogue() -> Catalog:
    """Every text of the source, in its order, with the translation that it has so far."""
    with PO.open("rb") as file:
        old = pofile.read_po(file)
    new = Catalog("zh", header_comment="", project="collabd", fuzzy=False, creation_date=old.creation_date)
    new.revision_date = old.revision_date
    for text in source_texts():
        new.add(text, old[text].string if text in old else "").flags.clear()
    return new


def compiled(messages: Catalog) -> bytes:
    buffer = io.BytesIO()
    mofile.write_mo(buffer, messages)
    return buffer.getvalue()


def main() -> int:
    messages = catalogue()
    with PO.open("wb") as file:
        file.write(b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\nLanguage: zh\\n"\n\n')
        pofile.write_po(file, messages, width=0, no_location=True, omit_header=True)
    PO.with_suffix(".mo").write_bytes(compiled(messages))
    missing = [message.id for message in messages if message.id and not message.string]
    print(*missing, f"{len(missing)} of {len(messages)} texts need a translation", sep="\n")
    return bool(missing)


if __name__ == "__main__":
    sys.exit(main())
