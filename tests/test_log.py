import pytest

from tests.history import DAY, finished, led_team, many_finished

BODIES = ["数据库迁移完成", "Coverage is 100% now", "Coverage is 1000 lines", "a_b", "axb", "ÉCLAIR Straße"]


def bodies(world, *argv):
    return [message["body"] for message in world.ask("log", *argv)["messages"]]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["迁移"], [0]),
        (["COVERAGE"], [1, 2]),
        (["100%"], [1]),
        (["a_b"], [3]),
        (["éclair", "STRASSE"], [5]),
        (["coverage", "lines"], [2]),
        (["' OR 1 --"], []),
    ],
)
def test_text_is_found_in_any_case_and_has_no_wildcards(world, words, found):
    led_team(world)
    for body in BODIES:
        finished(world, body)
    assert bodies(world, *words) == [BODIES[index] for index in found]


def test_an_id_finds_its_message(world):
    led_team(world)
    assert bodies(world, many_finished(world, 3)[1]) == ["note 1"]


def test_role_state_and_time_narrow_the_search(world):
    main, api, web = led_team(world, "[商城]-后端", "web")
    finished(world, "ancient", age=2 * DAY)
    world.deliver("后端", "to the back", session=main)
    world.deliver("main", "from the back", session=api)
    world.deliver(api.id, "by its id")
    web.close()
    world.deliver("web", "held")
    assert bodies(world, "--role", "后端") == ["to the back", "from the back", "by its id"]
    assert bodies(world, "--role", "主控") == ["ancient", "to the back", "from the back"]
    assert bodies(world, "--role", "主控", "--since", "1d") == ["to the back", "from the back"]
    assert bodies(world, "--state", "queued", "--state", "dead") == ["held"]


def test_a_team_is_chosen_by_name(world):
    led_team(world)
    (world.root / "blog").mkdir()
    blog = world.session("[主控]-blog", cwd=world.root / "blog")
    world.tick()
    for team in ("shop", "blog"):
        world.send("main", f"for {team}", "--team", team)
    assert bodies(world, "--team", "BLOG") == ["for blog"]
    assert [main["session"] for main in world.ask("log", "--team", "blog")["mains"]] == [blog.id]
    assert "There is no team nope" in world.run("log", "--team", "nope").err


def test_the_newest_are_shown_and_the_rest_are_owned_up_to(world):
    led_team(world)
    many_finished(world, 5)
    assert bodies(world, "--limit", "2") == ["note 3", "note 4"]
    assert [world.ask("log", "--limit", limit)["more"] for limit in (4, 5)] == [True, False]


def test_it_says_who_was_main_and_why_the_same_in_both_languages(world, monkeypatch):
    [first] = led_team(world)
    world.passes(3600)
    second = world.session("[主控]-接续")
    world.tick()
    english = world.ask("log", "--since", "10m")
    assert [(main["session"], main["previous"], main["why"]) for main in english["mains"]] == [
        (first.id, None, "its title claims main"),
        (second.id, first.id, "its title is the newer claim"),
    ]
    assert "[主控]-接续" in world.run("log", "--mains").out
    monkeypatch.setenv("COLLABD_LANG", "zh")
    assert world.ask("log", "--since", "10m") == english


def test_the_line_shows_the_match_and_escape_codes_stay_text(world):
    led_team(world)
    finished(world, "x" * 500 + " needle \x1b[2J")
    out = world.run("log", "NEEDLE").out
    assert "needle \\x1b[2J" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("argv", [["--state", "lost"], ["--limit", "0"], ["--limit", "-1"], ["--since", "x"]])
def test_bad_input_is_a_usage_error(world, argv):
    done = world.run("log", *argv)
    assert (done.code, argv[0] in done.err) == (2, True)
