"""The docs are true: their commands run, their links lead somewhere, and their lists are complete."""

import ast
import contextlib
import functools
import importlib
import io
import re
import shlex
import sys
import time
import tomllib
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
import pytest

from collab.commands._parser import parse, verbs
from collab.config import Config
from tests.fakehost import PASSWORD
from tests.schedule.conftest import phone  # noqa: F401 - a fixture

ROOT = Path(__file__).resolve().parent.parent
PAGES = {
    file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
    for pattern in ("SKILL.md", "README*.md", "roles/*.md", "docs/*.md")
    for file in sorted(ROOT.glob(pattern))
}
VERBS = verbs()
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
CALL = re.compile(
    r"^ *(?:\$ |\S.*/path/to/)?collabd(?: +(?P<line>.*?))?(?: <<'EOF'\n(?P<stdin>(?s:.*?))^ *EOF)?$",
    re.MULTILINE,
)


class Shown(NamedTuple):
    argv: tuple[str, ...]
    stdin: str = ""
    # A span in a sentence may only name a command, and leave its operands out.
    in_prose: bool = False


def words(line):
    return tuple(shlex.split(line, comments=True))


def prose(text):
    return re.sub(r"(?m)^ {4}.*", "", FENCED.sub("", text))


def spans(text):
    return re.findall(r"`([^`\n]+)`", FENCED.sub("", text))


def alternatives(argv):
    """`job list | history [NAME]` stands for three commands."""
    if "|" not in argv:
        return [argv]
    each = [(argv[0], *part.split()) for part in " ".join(argv[1:]).split(" | ")]
    short = [tuple(word for word in one if not word.startswith("[")) for one in each]
    return short + [tuple(word.strip("[]") for word in one) for one in each]


def commands_in(text):
    blocks = [body for kind, body in FENCED.findall(text) if kind in ("", "sh", "bash", "console")]
    blocks += re.findall(r"(?m)(?:^ {4}.*\n)+", FENCED.sub("", text))
    for call in CALL.finditer("".join(blocks)):
        yield from (Shown(argv, call["stdin"] or "") for argv in alternatives(words(call["line"] or "")))
    for span in spans(text):
        first, _space, rest = span.partition(" ")
        if first == "collabd":
            yield Shown(words(rest), in_prose=True)
        elif rest and first in (*VERBS, "--tick"):
            yield Shown(words(span), in_prose=True)


def every_command():
    """Each once, with a place that shows it."""
    places = {}
    for verb in VERBS:
        for example in importlib.import_module(f"collab.commands.{verb}").EXAMPLES:
            places.setdefault(Shown(words(example)), f"{verb}.py")
    for page, text in PAGES.items():
        for shown in commands_in(text):
            places.setdefault(shown, page)
    return [
        pytest.param(shown, id=f"{place}: {' '.join(shown.argv)}")
        for shown, place in places.items()
        if not (shown.in_prose and shown._replace(in_prose=False) in places)
    ]


@functools.cache
def help_of(*path):
    with contextlib.redirect_stdout(io.StringIO()) as out, pytest.raises(SystemExit):
        parse([*path, "--help"])
    return out.getvalue().partition("\nexamples:")[0]


def sub_verbs(verb):
    return re.findall(r"(?m)^ {4}([a-z][a-z-]*)(?:  |$)", help_of(verb))


def options_of(*path):
    return set(re.findall(r"--[a-z][a-z-]*", help_of(*path)))


def only_names(argv):
    """Whether it is a real verb, perhaps its sub-verb, and options of theirs, with no operand."""
    if not argv or argv[0] not in VERBS:
        return False
    depth = 2 if argv[1:] and argv[1] in sub_verbs(argv[0]) else 1
    return set(argv[depth:]) <= options_of(*argv[:depth])


def is_only_parsed(argv):
    """`demo` starts real engines, and `serve` with no limit runs until it gets a signal."""
    return argv[:1] == ("demo",) or argv == ("serve",)


class Scene:
    """A team at work, in which what a documented command speaks of exists."""

    def __init__(self, world, argv):
        self.world, self.argv = world, argv
        self.main = world.session("[主控]-[商城]-1")
        self.worker = world.session("[协作]-[商城]-后端", gateway=argv != ("wait",))
        self.tester = world.session(open=argv[:1] == ("join",))
        world.ask("role", "set", "测试", self.tester.id)
        for name in ("brief.md", "docs/spec.md"):
            (world.workspace / name).parent.mkdir(exist_ok=True)
            (world.workspace / name).write_text("The plan.", encoding="utf-8")
        (world.root / ".codebuddy").mkdir()
        self.waits = 0

    def prepare(self):
        """Returns the session that runs the command, or None for a terminal, and the id that it names."""
        world, main, worker = self.world, self.main, self.worker
        match self.argv:
            case ("task", action, *_):
                task = world.ask("task", "add", "Cart API", "--owner", "后端", session=main)["id"]
                if action in ("accept", "reopen"):
                    world.ask("task", "done", task, "Its tests pass.", session=worker)
                return worker if action in ("take", "done", "block") else main, task
            case ("approve" | "deny", *_):
                return None, world.ask("approval", "ask", "Drop a table", session=worker)["id"]
            case ("approval", "use", *_):
                asked = world.ask("approval", "ask", "Drop a table", session=worker)["id"]
                return worker, world.ask("approve", asked)["id"]
            case ("reply" | "close" | "cancel" | "trace" | "show", *_):
                return main, world.ask("ask", "main", "Which port?", session=worker)["id"]
            case ("retry", *_):
                expired = world.send("测试", "Run the tests.", "--expires", "1s")
                world.passes(2)
                world.tick()
                return main, expired
            case ("inbox", *_):
                return main, world.ask("notify", "--level", "major", "The price rose.")["id"]
            case ("doctor" | "uninstall", *rest):
                world.ask("install")
                if rest == ["--live", "ID"]:
                    test = world.ask("doctor", "--live", session=main)["live"]["id"]
                    self.time_passes()
                    world.hook("Stop", main)
                    return main, test
            case ("job", action, *_) if action != "add":
                world.ask("job", "add", "standup", "--every", "1h", "--text", "Report.")
            case ("dispatch", role, "--cancel"):
                world.ask("dispatch", role, session=main)
            case ("join", *_):
                return self.tester, None
            case ("send" | "ask", "main", *_) | ("wait",):
                return worker, None
        return main, None

    def bind(self, named):
        argv = list(self.argv)
        if "--" in argv:
            # No documented program is started: some would reach a network.
            argv[argv.index("--") + 1 :] = [sys.executable, "-S", "-c", "pass"]
        session = self.main if argv[:3] == ["role", "set", "main"] else self.worker
        meanings = {
            r"ID|[amp]-[0-9a-f]{8}": named,
            r"SESSION|[0-9a-f]{8}-[0-9a-f-]{27}": session.id,
            "ROLE": "后端",
            "NAME": "standup",
            "COMMAND": "send",
        }

        def real(word):
            if word.startswith("~/"):
                return self.world.root / word[2:]
            return next((value for form, value in meanings.items() if re.fullmatch(form, word)), word)

        return [real(word) for word in argv]

    def time_passes(self, _seconds=None):
        """What a waiting command gets in place of sleep: a minute, in which the others do their part."""
        self.waits += 1
        assert self.waits < 100, "it never returns"
        if "--watch" in self.argv:
            raise KeyboardInterrupt
        self.world.passes(60)
        if self.argv == ("wait",):
            self.world.send("后端", "Wake up.")
        self.world.tick()
        self.world.tick()
        for question in self.world.ask("read", "--questions", session=self.main):
            asked = self.main if question["to"] == "main" else self.worker
            self.world.ask("reply", question["id"], "Yes.", session=asked)


@pytest.mark.parametrize("shown", every_command())
def test_a_documented_command_runs(shown, request, monkeypatch):
    if is_only_parsed(shown.argv):
        assert parse(shown.argv).verb == shown.argv[0]
        return
    world = request.getfixturevalue("world")
    if "--test" in shown.argv:
        request.getfixturevalue("phone")
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    if sys.platform == "win32":
        # Git Bash hangs under Wine, and `doctor` passes without one.
        monkeypatch.setattr("collab.host.settings.hook_shell", lambda: None)
    scene = Scene(world, shown.argv)
    clock = SimpleNamespace(time=time.time, monotonic=time.time, sleep=scene.time_passes)
    for module in ("clock.own", "routes.waiter", "schedule.pulses", "commands.status", "doctor.live"):
        monkeypatch.setattr(importlib.import_module(f"collab.{module}"), "time", clock)
    session, named = scene.prepare()
    argv = scene.bind(named)

    try:
        done = world.run(*argv, session=session, stdin=shown.stdin.encode(), password=PASSWORD)
    except SystemExit as after_help:
        done = SimpleNamespace(code=after_help.code, out="", err="")

    lacks_operands = done.code == 2 or "The text is empty" in done.err
    if not (shown.in_prose and lacks_operands and only_names(shown.argv)):
        assert done.code == (130 if "--watch" in argv else 0), done.out + done.err


def test_commands_are_found_in_every_form():
    page = (
        "Use `collabd dead`, `task take` and `cd src`.\n\n"
        "    collabd job list | history [NAME]\n    * * * * * /path/to/collabd serve\n\n"
        "```sh\ncollabd send 'a b'  # why\ncollabd send main <<'EOF'\nlong\nEOF\n```\n"
    )
    assert set(commands_in(page)) == {
        Shown(("dead",), in_prose=True),
        Shown(("task", "take"), in_prose=True),
        Shown(("job", "list")),
        Shown(("job", "history")),
        Shown(("job", "history", "NAME")),
        Shown(("serve",)),
        Shown(("send", "a b")),
        Shown(("send", "main"), "long\n"),
    }
    assert only_names(("task", "add", "--owner"))
    assert not any(map(only_names, [("tusk",), ("task", "odd"), ("task", "add", "--onwer")]))


def test_an_option_named_alone_is_real():
    real = {"--tick", "--version"}
    for verb in VERBS:
        real = real.union(options_of(verb), *(options_of(verb, sub) for sub in sub_verbs(verb)))
    for script in (ROOT / "scripts").glob("*.py"):
        real.update(re.findall(r'add_argument\(\s*"(--[a-z-]+)"', script.read_text(encoding="utf-8")))
    named = {
        (page, span.split()[0])
        for page, text in PAGES.items()
        for span in spans(text)
        if re.match("--[a-z]", span)
    }
    assert named and {(page, option) for page, option in named if option not in real} == set()


def anchors(file):
    headings = re.findall(r"(?m)^#+ (.*)", prose(file.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_images_lead_somewhere():
    def exists(page, link):
        path, _hash, anchor = unquote(link).partition("#")
        file = (ROOT / page).parent / path if path else ROOT / page
        return file.exists() and (not anchor or anchor in anchors(file))

    links = [
        (page, link)
        for page, text in PAGES.items()
        for link in re.findall(r'(?:\]\(|\b(?:src|href)=")([^\s)"]+)', prose(text))
        if not re.match("[a-z]+:", link)
    ]
    assert links and [link for link in links if not exists(*link)] == []


def test_the_config_shown_is_the_defaults():
    [block] = [body for kind, body in FENCED.findall(PAGES["docs/commands.md"]) if kind == "toml"]
    defaults = msgspec.json.decode(msgspec.json.encode(Config()))
    # TOML has no null, so a setting that is unset by default is shown as a comment.
    unset = {key for section in defaults.values() for key, value in section.items() if value is None}
    assert set(re.findall(r"(?m)^# (\w+) = ", block)) == unset
    assert tomllib.loads(block) == {
        name: {key: value for key, value in section.items() if key not in unset}
        for name, section in defaults.items()
    }


def column(table, number):
    rows = [line.split("|") for line in table.splitlines() if line.startswith("|")]
    return {span for row in rows for span in spans(row[number])}


def test_every_verb_is_listed():
    listed = column(PAGES["docs/commands.md"].partition("\n## ")[0], 2)
    assert {verb.removeprefix("--") for verb in listed} == set(VERBS)


def alert_kinds(tree):
    """The strings that a module gives to `Alert(kind=)` or `blocked()`, or that `stall_of` returns."""
    nodes = list(ast.walk(tree))

    def strings(expression):
        match expression:
            case ast.Constant(str(text)):
                yield text
            case ast.IfExp(_, one, other):
                yield from (*strings(one), *strings(other))
            case ast.Name(name):
                for node in nodes:
                    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
                        yield from strings(node.value)

    for node in nodes:
        match node:
            case ast.Call(ast.Name("Alert"), _, keywords):
                yield from (text for word in keywords if word.arg == "kind" for text in strings(word.value))
            case ast.Call(ast.Name("blocked"), [kind, *_]):
                yield from strings(kind)
            case ast.FunctionDef("_stall_of"):
                for pair in ast.walk(node):
                    if isinstance(pair, ast.Tuple):
                        yield from strings(pair.elts[0])


def test_every_kind_of_alert_is_explained():
    trees = (ast.parse(file.read_bytes()) for file in (ROOT / "collab").rglob("*.py"))
    explained = PAGES["docs/troubleshooting.md"].partition("## By symptom")[2].partition("\n## ")[0]
    assert {kind for tree in trees for kind in alert_kinds(tree)} == column(explained, 1)
