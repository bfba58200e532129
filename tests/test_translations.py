import ast
import io
import json
import os
import re
import string
import subprocess
import sys
import time
import unicodedata

import pytest
from babel.messages import mofile

from collab import cli, i18n
from collab.commands._parser import verbs
from scripts import translate

CHINESE = re.compile("[\u4e00-\u9fff]")
# These look up a template that was a literal where it was written.
PASS_A_TEMPLATE_ON = {"collab/i18n.py", "collab/store/phrases.py"}


@pytest.fixture(scope="module")
def texts():
    return {message.id: message.string for message in translate.catalogue() if message.id}


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setenv("COLLABD_LANG", "zh")


@pytest.fixture
def team(world):
    main, worker = world.session("[主控]-[商城]-1"), world.session("[协作]-[商城]-后端")
    world.session("[协作]-[商城]-qa", open=False)
    world.deliver("main", "The cart API is drafted.", session=worker)
    return main, worker


def test_every_text_is_translated(texts):
    assert len(texts) > 500
    assert [english for english, zh in texts.items() if not zh] == []


def test_the_compiled_catalogue_is_current(texts):
    stored = mofile.read_mo(io.BytesIO(translate.PO.with_suffix(".mo").read_bytes()))
    assert {m.id: m.string for m in stored if m.id} == texts, "run `python scripts/translate.py`"


def placeholders(text):
    fields = [parts[1:] for parts in string.Formatter().parse(text) if parts[1] is not None]
    return sorted(fields), sorted(re.findall(r"%(?:\(\w+\))?[sr]", text))


def commands(text):
    return re.findall(r"`[^`]*`", text)


def options(text):
    return sorted(re.findall(r"--[a-z][a-z-]*", text))


def layout(text):
    return text.count("\n"), len(text) - len(text.lstrip()), text.endswith(" ")


@pytest.mark.parametrize("part", [placeholders, commands, options, layout])
def test_a_translation_keeps_the(texts, part):
    assert {english: zh for english, zh in texts.items() if part(english) != part(zh)} == {}


def test_gbk_can_encode_every_translation(texts):
    assert [zh for zh in texts.values() if zh.encode("gbk", "replace").decode("gbk") != zh] == []


def test_mail_is_said_not_to_be_the_users(texts):
    warnings = [zh for english, zh in texts.items() if "not the user" in english]
    assert warnings and all("不是用户" in zh for zh in warnings)


def test_every_template_is_a_literal():
    """The catalogue is made from the source, so any other template would stay in English."""
    found = set()
    for file in [*(translate.ROOT / "collab").rglob("*.py"), translate.ROOT / "scripts" / "bootstrap.py"]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(ast.Name("_" | "Phrase"), [ast.Constant(str())]):
                    pass
                case ast.Call(ast.Name("_" | "Phrase" | "translate")):
                    found.add(file.relative_to(translate.ROOT).as_posix())
    assert found == PASS_A_TEMPLATE_ON


def test_json_is_the_same_in_both_languages(world, team, monkeypatch):
    main, worker = team
    held = world.send("qa", "Run the tests.")
    world.ask("task", "add", "Cart API", "--owner", "后端", session=main)
    world.ask("job", "add", "check", "--every", "1h", "--text", "Look.", session=main)
    world.ask("approval", "ask", "Drop a table", session=worker)
    world.tick()
    world.passes(700)
    world.tick()
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    views = ["status", "inbox", "sessions --all", "--tick --dry-run", "digest", "log", "dead", "read"]
    views += [f"trace {held}", f"show {held}", "task list", "job list", "approval list", "whoami"]

    def printed(language):
        monkeypatch.setenv("COLLABD_LANG", language)
        return {view: world.run("--json", *view.split(), session=main).out for view in views}

    english = printed("en")
    assert all(text.isascii() and json.loads(text) is not None for text in english.values())
    assert "is not open" in english["inbox"]
    assert printed("zh") == english
    assert "没有打开" in world.run("inbox", session=main).out


@pytest.mark.parametrize("verb", verbs())
def test_help_is_in_chinese(chinese, capsys, verb):
    with pytest.raises(SystemExit, match="0"):
        cli.main([verb, "--help"])
    shown = capsys.readouterr().out
    # Python 3.11 takes the prefix off by cutting seven characters, so it must be as long as "usage: ".
    assert shown.startswith(f"命令行用法: collabd {verb}")
    assert "显示帮助并退出" in shown and "\n示例:\n" in shown


def test_the_list_of_commands_is_in_chinese(world, chinese):
    lines = [line for line in world.run("--help").out.splitlines() if line]
    assert len(lines) > len(verbs()) and all(map(CHINESE.search, lines))


@pytest.mark.parametrize(
    ("argv", "code", "said"),
    [
        ("sned", 2, "你是想用 `collabd send` 吗？"),
        ("trace", 2, "缺少必需的参数：ID"),
        ("status --nope", 2, "无法识别的参数：--nope"),
        ("send main hi --key", 2, "参数 --key：需要一个值"),
        ("notify --level huge hi", 2, "'huge' 无效"),
        ("pulse soon", 2, "不是有效的时长"),
        ("trace m-00000000", 1, "没有消息 m-00000000"),
    ],
)
def test_errors_are_in_chinese(world, chinese, argv, code, said):
    done = world.run(*argv.split())
    assert done.code == code and said in done.err


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_words_that_the_user_is_told_to_type_are_understood(world, team, monkeypatch, language):
    monkeypatch.setenv("COLLABD_LANG", language)
    main, _worker = team
    asked = world.ask("approval", "ask", "Drop a table", session=main)["id"]
    world.tick()
    yes, no = re.findall("“(.+?)”", world.run("inbox", session=main).out)
    main.user(no)
    refused = world.run("approve", asked, session=main)
    assert refused.code == 1 and f"“{yes}”" in refused.err
    main.user(yes)
    assert world.ask("approve", asked, session=main)["state"] == "approved"


@pytest.mark.parametrize(
    ("variables", "system_is_chinese", "chosen"),
    [
        ({"COLLABD_LANG": "zh", "LC_ALL": "en_US.UTF-8"}, False, "zh"),
        ({"COLLABD_LANG": "en", "LC_ALL": "zh_CN.UTF-8"}, True, "en"),
        ({"LC_ALL": "en_GB", "LC_MESSAGES": "zh_CN"}, True, "en"),
        ({"LC_MESSAGES": "zh_TW", "LANG": "en_US"}, False, "zh"),
        ({"COLLABD_LANG": "", "LC_ALL": "C.UTF-8", "LANG": "ZH_cn.GBK"}, False, "zh"),
        ({"LANG": "de_DE"}, True, "en"),
        ({"LANG": "POSIX"}, True, "zh"),
        ({}, True, "zh"),
        ({}, False, "en"),
    ],
)
def test_the_choice_of_language(monkeypatch, variables, system_is_chinese, chosen):
    for name in ("COLLABD_LANG", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(i18n, "_system_is_chinese", lambda: system_is_chinese)
    assert (i18n.language(), i18n._("Tasks")) == (chosen, {"en": "Tasks", "zh": "任务"}[chosen])


def column_starts(line):
    def cells(text):
        return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)

    return [cells(line[: gap.end()]) for gap in re.finditer(" {2,}", line)]


def test_status_lines_up_on_a_gbk_pipe(world, team, chinese):
    world.session("[协作]-[商城]-设计🎨", open=False)
    done = subprocess.run(
        [sys.executable, "-m", "collab", "status"],
        env=os.environ | {"PYTHONIOENCODING": "gbk"},
        capture_output=True,
        check=True,
    )
    lines = done.stdout.decode("gbk").splitlines()
    rows = [line for line in lines if "最近活动" in line or line.endswith("MiB")]
    [escaped] = [row for row in rows if "\\U0001f3a8" in row]
    rows.remove(escaped)
    starts = column_starts(rows[0])
    assert len(starts) == 7 and [column_starts(row) for row in rows] == [starts] * 4
