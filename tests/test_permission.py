import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from collab.hook import permission
from collab.hook.shell import literal_words
from collab.host.environment import ENV_FILE
from collab.layout import Layout, shell_word
from collab.places import Places
from collab.setup import plan, scripts
from tests.setup.shells import bare_env, shells


@pytest.fixture
def places(tmp_path, monkeypatch):
    monkeypatch.setenv("COLLABD_DATA_DIR", str(tmp_path / "张 三's (x86)"))
    monkeypatch.delenv(ENV_FILE, raising=False)
    for folder in ("host", "shop/src", "shop-private"):
        (tmp_path / folder).mkdir(parents=True)
    places = Places(str(tmp_path / "host"))
    plan.carry_out(plan.install(places).changes)
    monkeypatch.setenv(ENV_FILE, Layout(places).env_file)
    return places


@pytest.fixture
def allows(places, tmp_path):
    where = {"cwd": str(tmp_path / "shop" / "src"), "workspace": str(tmp_path / "shop")}
    return lambda line, leaves_sandbox=False: permission.allows(
        line, places=places, leaves_sandbox=leaves_sandbox, **where
    )


@pytest.mark.parametrize(
    "line",
    [
        "collabd send main hi",
        "  collabd send 测试 好了，请看。 --wait 30 --key=a.1\n",
        "collabd send main 'a > b && $(date) `x` \\'",
        'collabd send main "他说\\"好\\"了 \\$5 \\`x\\` it\'s"',
        'collabd send main "two\nlines"',
        "collabd send main 'it'\\''s'",
        'collabd send main "see D:\\temp\\new"',
        "collabd send main \\\n  hi",
        "collabd send main <<'EOF'\n$(date) `x` D:\\temp\\\n> \"quoted\"; done\nEOF",
        'collabd send main --wait 5 << "END"\n\n  indented\nEND\n',
        "collabd send main <<-'EOF'\n\ttext\n\tEOF",
        "collabd send main <<'EOF'\nEOF is the end\n\\\nEOF",
        "collabd send main \"cat <<'EOF'\nx\nEOF\"",
        "collabd send main --file ../notes.md",
    ],
)
def test_one_literal_call_is_allowed(allows, line):
    assert allows(line)


@pytest.mark.parametrize(
    "rest",
    [
        *("; x", " && x", " || x", " | x", " &", ";", "\nx", " # note", "\r", "\rx", "\x00", "\ud83d"),
        *(" $(x)", " `x`", " $X", " ${X}", ' "$X"', ' "`x`"', " $'x'", ' $"x"', " $((1))", " <(x)"),
        *(" *", " a?", " [a]", " {a,b}", " ~", " =ls", " ''=ls", " a\u3000b", " a\\\nb", " \\;", " 'open"),
        *(" >f", " >>f", " <f", " 2>&1", " <<<x", " 3<<'E'\nx\nE"),
        " <<E\n$(x)\nE",
        " <<'E'\nx\nE\nx",
        " <<'E'\nE\nx\nE",
        " <<'E'\nE\r\nx\nE",
        " <<'E'\nx\n E",
        " <<'E'\nx",
        " <<'E' && x\nx\nE",
        " <<'E' >f\nx\nE",
        " <<'E' --home h\nx\nE",
        " <<'E'x\nEx\nx\nE",
        ' "C:\\" ; x ; \\""',
    ],
    ids=ascii,
)
def test_anything_more_is_refused(allows, rest):
    assert allows("collabd send main")
    assert not allows("collabd send main" + rest)


@pytest.mark.parametrize(
    "line",
    [
        *("", "ls", "echo collabd", "collabd2 send main hi", "./collabd send main hi"),
        *("A=1 collabd send main hi", "collabd=1 ls", "(collabd send main hi)", "! collabd send main hi"),
        *("collabd() { x; }", "collabd install", "collabd uninstall", "collabd sned main hi"),
        *("collabd send main hi --home h", "collabd --home=h send main hi", "collabd send main hi --home="),
        *("collabd send main --file ../../secret", "collabd send main --file ../../shop-private/x"),
        *("collabd send main --file=/etc/passwd", "collabd send main --file '~/secret'"),
    ],
)
def test_other_commands_homes_and_files_are_refused(allows, line):
    assert not allows(line)


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_out_of_the_workspace_is_refused(allows, tmp_path):
    (tmp_path / "shop" / "src" / "link").symlink_to(tmp_path / "shop-private")
    assert not allows("collabd send main --file link/x")
    assert not allows("collabd send main --file link/../x")


def test_the_bare_name_counts_only_while_our_env_file_is_in_force(allows, places, monkeypatch):
    monkeypatch.setenv(ENV_FILE, "/theirs.sh")
    assert not allows("collabd send main hi")
    assert allows(f"{shell_word(Layout(places).launcher)} send main hi")


def test_help_is_allowed_and_prints_nothing(allows, capsys):
    assert allows("collabd send --help")
    assert capsys.readouterr() == ("", "")


def test_someone_elses_command_does_not_load_the_parser(places):
    code = (
        f"import sys; sys.path += {sys.path!a}; from collab import places;"
        "from collab.hook import permission;"
        "permission.allows('ls collabd', cwd='.', workspace='.', places=places.Places('.'),"
        " leaves_sandbox=False);"
        "print('tree_sitter' in sys.modules)"
    )
    assert subprocess.check_output([scripts.python(), "-I", "-c", code]).strip() == b"False"


PLAIN = ["a", "好", "1", "-x", "--k=v", "./p", "'s t'", '"d q"', "''", '""', "E", "%", "@", ",", ":", "+"]
ODD = [
    *" \t\n\r'\"\\;&|<>(){}[]*?~#$`!=^\u3000\u00a0\u2028\x85\x0b\ufeff",
    *("\\\n", "\\'", '\\"', "\\\\", "\\$", "$(other)", "`other`", ";other", "\nother", "<<", "$'", "C:\\"),
    *("\nE\n", "\n\tE\n", "\n E\n", "\nE \n", "\nE\r\n", "\nEE\n", "\nE\\\n", "=other", "<<'E'"),
]


def random_line(chance):
    def text():
        pieces = (chance.choice(ODD if chance.random() < 0.3 else PLAIN) for _ in range(chance.randint(1, 3)))
        return "".join(pieces)

    words = [chance.choice(["{}", "{}", "'{}'", '"{}"']).format(text()) for _ in range(chance.randint(0, 3))]
    heredoc = chance.choice(
        ["", "", " <<'E'\n{}\nE", ' <<-"E"\n{}\n\tE', " <<'E'{}\nother\nE", " <<'E'\nx\nE{}"]
    )
    return " ".join(["collabd", *words]) + heredoc.format(text())


@pytest.mark.parametrize("shell", shells("bash", "zsh"))
def test_the_shell_makes_exactly_the_one_call_that_we_read(shell, tmp_path):
    chance = random.Random(0)
    lines = dict.fromkeys(random_line(chance) for _ in range(int(os.environ.get("COLLABD_FUZZ", 6000))))
    accepted = {line: words for line in lines if (words := literal_words(line)) and words[0] == "collabd"}
    assert len(lines) / 10 < len(accepted) < len(lines)

    # The host trims a line and runs it through eval. A stray command shows as `other`, or on stderr.
    stand_ins = "collabd() { printf '%s\\0' collabd \"$@\"; }; other() { printf 'other\\0'; }\n"
    runs = "".join(
        "eval '{}'; printf '\\1'\n".format(line.strip(" \t\n").replace("'", "'\\''")) for line in accepted
    )
    Path(tmp_path, "a").write_bytes((stand_ins + runs).encode())
    done = subprocess.run([shell, "./a"], cwd=tmp_path, env=bare_env(), capture_output=True, input=b"")

    calls = [call.split("\0")[:-1] for call in done.stdout.decode().split("\1")[:-1]]
    assert dict(zip(accepted, calls, strict=True)) == accepted
    assert done.stderr == b""


@pytest.mark.parametrize("path", [".", "..", "../src/../notes.md"])
def test_the_workspace_itself_and_paths_in_it_may_be_watched(allows, path):
    assert allows(f"collabd job add w --when-changed {path}")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("option", ["job add w --when-changed", "send main --file"])
def test_a_path_must_be_inside_however_its_dots_are_read(allows, tmp_path, option):
    shop = tmp_path / "shop"
    (shop / "a/b/c").mkdir(parents=True)
    (shop / "src/deep").symlink_to(shop / "a/b/c")
    (shop / "src/top").symlink_to(shop)
    assert allows(f"collabd {option} deep/notes.md")
    assert not allows(f"collabd {option} deep/../../../outside.txt")
    assert not allows(f"collabd {option} top/../outside.txt")


def test_outside_the_sandbox_a_call_may_read_no_file(allows):
    assert allows("collabd send main hi", leaves_sandbox=True)
    assert not allows("collabd send main --file ../notes.md", leaves_sandbox=True)


@pytest.mark.parametrize(
    ("rule", "allowed"), [("Bash", False), ("Bash(collabd send:*)", False), ("Bash(git push:*)", True)]
)
def test_a_projects_ask_rule_stands(allows, tmp_path, rule, allowed):
    file = tmp_path / "shop" / ".codebuddy" / "settings.local.json"
    file.parent.mkdir()
    file.write_text(json.dumps({"permissions": {"ask": [rule]}}))
    assert allows("collabd send main hi") == allowed
