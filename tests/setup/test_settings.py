import json

from hypothesis import given
from hypothesis import strategies as st

from collab.host.settings import HookEntry, Settings

OURS = [
    HookEntry("Stop", "ours 1", None, 5),
    HookEntry("Stop", "ours 2", None, 5),
    HookEntry("SessionStart", "ours 4", None, 5),
    HookEntry("SessionStart", "ours 5", None, 5),
    HookEntry("New", "ours 3", "Bash", 5),
]
TRIVIA = ["", "", " ", "\n", "\n\t", "\r\n  ", " // a, ] }\n", "/* , { */", "\n// 注释\r\n  "]
THEIRS = {"matcher": "", "hooks": [{"type": "command", "command": "curl http://x/*y*/"}]}

documents = st.fixed_dictionaries(
    {},
    optional={
        "model": st.sampled_from(["m", 1.5, None, "好\\"]),
        "hooks": st.dictionaries(
            st.sampled_from(["Stop", "SessionStart", "Other"]), st.lists(st.just(THEIRS), max_size=2)
        ),
        "sandbox": st.fixed_dictionaries({}, optional={"extraAllowWrite": st.sampled_from([[], ["~/x"]])}),
        "env": st.sampled_from([{}, {"A": "1"}]),
    },
)


def write(value, random):
    def padded(text):
        return random.choice(TRIVIA) + text + random.choice(TRIVIA)

    if isinstance(value, dict):
        items = [padded(json.dumps(key)) + ":" + padded(write(each, random)) for key, each in value.items()]
    elif isinstance(value, list):
        items = [padded(write(each, random)) for each in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    opener, closer = "{}" if isinstance(value, dict) else "[]"
    return opener + ",".join(items) + padded(random.choice(["", ","]) if items else "") + closer


@given(documents, st.randoms(use_true_random=True))
def test_any_layout_gains_our_entries_and_comes_back_byte_for_byte(document, random):
    text = write(document, random)
    found = Settings(text)
    theirs, writable = found.hooks(), found.writable()
    assert found.values() == document

    found.add_hooks(OURS)
    found.add_writable("bus")
    found.add_env_file("env.sh")
    assert sorted(found.hooks(), key=repr) == sorted([*theirs, *OURS], key=repr)
    assert not found.overrules_others(OURS.__contains__)
    assert (found.writable(), found.env_file()) == ([*writable, "bus"], "env.sh")

    found.remove_env_file()
    found.remove_writable("bus")
    found.remove_hooks(OURS.__contains__)
    assert found.text == text


def test_plain_json_stays_plain_json():
    found = Settings('{"hooks":{"Stop":[]},"a":1}')
    found.add_hooks(OURS[:1])
    found.add_writable("C:\\张 三")
    assert json.loads(found.text) == found.values()


def test_a_hook_that_shares_a_group_with_ours_is_kept():
    found = Settings('{"hooks": {"Stop": [{"hooks": [{"command": "ours"}, {"command": "theirs"}]}]}}')
    found.remove_hooks(lambda hook: hook.command == "ours")
    assert found.hooks() == [HookEntry("Stop", "theirs")]


def test_removal_does_not_pull_the_next_entry_into_a_comment():
    found = Settings('{"sandbox": {"extraAllowWrite": [ // why\n "bus", "theirs"\n]}}')
    found.remove_writable("bus")
    assert found.writable() == ["theirs"]
