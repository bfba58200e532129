import json
import os
import re
import stat
import time
from pathlib import Path
from unittest import mock

import pytest

from collab.board.page import MAX_MESSAGES
from collab.board.refresh import HEARTBEAT_SECONDS, refresh
from collab.commands._parser import parse
from tests.browser import chromium, find_chromium
from tests.fakehost import PASSWORD
from tests.history import finished, led_team, many_finished

MARKUP = "</script><!-- slot --><img src=x onerror=window.hit=1><b>&amp;"
NEXT_VERSION = "new Promise((done) => { addEventListener('message', () => done(true)); poll(); })"


def data_of(file):
    text = Path(file).read_text(encoding="utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, re.DOTALL)[1])


def written_at(world):
    return data_of(world.places.board)["at"]


def keep_busy(world, main):
    """A turn under way, so that each tick is one that would linger."""
    main.user("work")
    world.passes(10)
    world.tick()
    assert data_of(world.places.board)["mode"] == "live"
    return written_at(world)


@pytest.fixture(scope="module")
def browser():
    if os.name == "nt":
        pytest.skip("Chromium's pipe is set up by a POSIX shell")
    if not find_chromium() and os.environ.get("CI") != "true":
        pytest.skip("no Chromium on PATH")
    assert find_chromium(), "CI needs Chromium on PATH"
    with chromium() as running:
        yield running


@pytest.fixture
def page(world, browser):
    def opened(**options):
        world.tick()
        return browser.open(world.ask("board", password=PASSWORD)["file"], **options)

    yield opened
    assert browser.heard("Runtime.exceptionThrown") == []
    assert browser.heard("Log.entryAdded") == []
    assert {sent["request"]["url"][:5] for sent in browser.heard("Network.requestWillBeSent")} == {"file:"}


def test_the_tick_makes_a_private_board_once_there_is_history(world):
    world.tick()
    assert not os.path.exists(world.places.board)
    led_team(world)
    assert [lane["name"] for lane in data_of(world.places.board)["lanes"]] == ["main"]
    assert os.name == "nt" or stat.S_IMODE(os.stat(world.places.board).st_mode) == 0o600


def test_an_unchanged_board_is_not_written_again(world):
    led_team(world)
    first = written_at(world)
    world.passes(3600)
    world.tick()
    assert written_at(world) == first


def test_a_leaving_tick_writes_its_last_news_at_once(world):
    led_team(world)
    sent = world.deliver("main", "hello")["id"]
    world.tick()
    [row] = data_of(world.places.board)["messages"]
    assert (row[0], row[3]) == (sent, "handled")


def test_a_lingering_tick_is_throttled_and_has_a_heartbeat(world):
    [main] = led_team(world)
    many_finished(world, 1000)
    first = keep_busy(world, main)
    finished(world, "news")
    world.tick()
    assert written_at(world) == first
    world.passes(60)
    world.tick()
    second = written_at(world)
    assert second > first
    world.passes(60)
    world.tick()
    assert written_at(world) == second
    world.passes(HEARTBEAT_SECONDS)
    world.tick()
    assert written_at(world) > second


def test_an_alert_does_not_wait_for_the_throttle(world):
    [main] = led_team(world)
    many_finished(world, 1000)
    keep_busy(world, main)
    world.session("[主控]-next")
    world.tick()
    assert [entry["kind"] for entry in data_of(world.places.board)["digest"]["needs"]["entries"]] == [
        "main-changed"
    ]


def test_a_board_that_cannot_be_written_costs_no_mail_and_is_tried_later(world):
    spare = Path(f"{world.places.board}.new")
    spare.mkdir()
    [main] = led_team(world)
    world.deliver("main", "hello")
    assert len(main.posts) == 1
    assert Path(world.places.log).read_text(encoding="utf-8").count("board-failed") == 1
    spare.rmdir()
    world.passes(61)
    world.tick()
    assert len(data_of(world.places.board)["messages"]) == 1


@pytest.mark.parametrize("refusal", [None, PermissionError], ids=["this system", "as on Windows"])
def test_a_reader_that_has_the_file_open_does_not_stop_it(world, refusal):
    led_team(world)
    plan = world.tick()
    finished(world)
    with open(world.places.board, "rb"), mock.patch("os.replace", side_effect=refusal or os.replace):
        refresh(world.places, world.db, plan, leaving=True)
    assert len(data_of(world.places.board)["messages"]) == 1


def test_a_spoilt_board_is_written_again(world):
    led_team(world)
    Path(world.places.board).write_bytes(b"\xff\x00")
    world.tick()
    assert data_of(world.places.board)["mode"] == "resting"


def test_a_huge_body_adds_little(world):
    led_team(world)
    finished(world, "汉" * 2_000_000)
    world.tick()
    assert os.path.getsize(world.places.board) < 100_000
    assert set(data_of(world.places.board)["messages"][0][7]) == {"汉"}


@pytest.mark.parametrize(
    ("argv", "opens", "unprompted"),
    [([], True, False), (["--json"], False, True), (["--out", "b.html", "--json"], False, False)],
)
def test_when_it_opens_a_browser_and_when_it_needs_permission(world, monkeypatch, argv, opens, unprompted):
    monkeypatch.setenv("DISPLAY", ":0")
    with mock.patch("webbrowser.open") as opener:
        assert world.run("board", *argv).code == 0
    assert opener.call_args_list == [mock.call(Path(world.places.board).as_uri())] * opens
    args = parse(["board", *argv])
    assert args.command.bus_only(args) is unprompted


def test_a_copy_has_no_key_to_the_real_board(world):
    led_team(world)
    copy = data_of(world.ask("board", "--out", "copy.html")["file"])
    assert (copy["mode"], copy["key"]) == ("copy", "-")


def test_an_empty_board_says_how_to_start(page):
    shown = page()
    assert shown.texts("h1") == ["Nothing needs you."]
    assert "[主控]" in shown.texts("#timeline")[0]


def test_a_night_is_drawn(world, page):
    main, api, web = led_team(world, "后端", "web")
    handled = world.deliver("后端", "写接口", session=main)["id"]
    world.ask("task", "add", "表结构", session=main)
    world.ask("task", "add", "接口", "--after", "t1", session=main)
    api.append(b"\n" * (9 << 20))
    web.close()
    world.passes(60)
    held = world.deliver("web", "anyone?")["id"]
    world.passes(60)
    heir = world.session("[主控]-接续")
    world.tick()
    shown = page(height=1400)
    assert sorted(shown.texts(".lane b")) == ["main", "web", "后端"]
    assert shown.texts(f".arrow.handled[data-id={handled}], .arrow.queued[data-id={held}]") == ["", ""]
    assert (len(shown.texts("#plot .handover")), len(shown.texts(".edge"))) == (1, 1)
    assert shown.texts(".lane .meter.full + .soft") == ["9.0 of 10 MiB"]
    links = shown.value("[...document.querySelectorAll('#needs a')].map((link) => link.href)")
    assert set(links) == {f"workbuddy://chat/{session.id}" for session in (api, web, heir)}
    shown.click(f"[data-id={handled}] .head")
    assert shown.texts("details[open] .body") == ["写接口"]


def test_markup_stays_text(world, page):
    [main] = led_team(world)
    world.deliver("main", MARKUP)
    world.ask("task", "add", MARKUP, session=main)
    world.ask("task", "block", "t1", MARKUP, session=main)
    world.session(f"[主控]-{MARKUP}")
    shown = page(height=1400)
    shown.mouse("Moved", **shown.centre(".task"))
    for selector in (".body", ".task", ".lane", "#needs", ".stuck-section", "#plot", "#tip"):
        assert MARKUP[:30] in "".join(shown.texts(selector)), selector
    assert shown.value("[window.hit ?? 0, document.images.length, document.scripts.length]") == [0, 0, 2]


def test_thousands_of_messages_are_heaps_until_zoomed_in(world, page):
    led_team(world)
    many_finished(world, MAX_MESSAGES + 10, apart=5)
    shown = page()
    assert (shown.texts(".arrow"), len(shown.texts("#plot .heap")) > 50) == ([], True)
    assert "Only the newest 5,000" in shown.texts("#note")[0]
    for _step in range(6):
        shown.click("#zoom-in")
    assert 50 < len(shown.texts(".arrow")) < 150
    shown.click("#zoom-all")
    shown.value("byId('search').focus()")
    shown.call("Input.insertText", text="NOTE 4321")
    assert (shown.texts(".body"), len(shown.texts(".arrow"))) == (["note 4321"], 1)


def test_news_arrives_without_moving_the_reader(world, page):
    led_team(world)
    many_finished(world, 60)
    shown = page(height=600)
    shown.click("#zoom-in")
    zoomed, at = shown.value("range()"), shown.centre("#plot")
    shown.mouse("Pressed", **at, button="left")
    shown.mouse("Moved", x=at["x"] + 80, y=at["y"], button="left")
    shown.mouse("Released", **at, button="left")
    before = shown.value("scrollTo(0, 300), [range(), scrollY]")
    assert before[0][0] < zoomed[0]
    finished(world, "news")
    world.tick()
    shown.value(NEXT_VERSION)
    assert shown.texts("#timeline .handled.plain") == ["handled 61"]
    assert shown.value("[range(), scrollY]") == before == [before[0], 300]


def test_only_a_page_that_has_the_key_is_handed_the_data(world, browser):
    led_team(world)
    other, url = world.root / "other.html", Path(world.places.board).as_uri()
    listener = "<script>first = new Promise((done) => (onmessage = (event) => done(event.data)))</script>"
    heard = "postMessage('nothing', '*'), first"
    for key, handed in (("guess", False), (data_of(world.places.board)["key"], True)):
        other.write_text(f"{listener}<iframe src='{url}#{key}'></iframe>")
        assert (browser.open(other).value(heard) != "nothing") is handed


def test_it_says_when_it_is_stale(world, browser):
    [main] = led_team(world)
    keep_busy(world, main)
    state = "drawFreshness(), [byId('freshness').className, byId('warning').hidden]"
    assert browser.open(world.places.board).value(state) == ["pill live", True]
    later = (time.time() + 2 * HEARTBEAT_SECONDS) * 1000
    assert browser.value(f"Date.now = () => {later}, {state}") == ["pill stale", False]


def test_work_that_no_tick_attends_to_is_stale_at_once(world, browser):
    [main] = led_team(world)
    keep_busy(world, main)
    shown = browser.open(world.ask("board", password=PASSWORD)["file"])
    assert "No tick" in shown.texts("#warning:not([hidden])")[0]


def test_light_and_dark_follow_the_system_and_the_button(page):
    colour = "getComputedStyle(document.body).backgroundColor"
    light, shown = page().value(colour), page(scheme="dark")
    assert shown.value(colour) != light
    shown.click("#theme")
    assert shown.value(colour) == light


def test_a_narrow_window_does_not_scroll_sideways(world, page):
    led_team(world, "api")
    world.deliver("api", "x" * 500)
    assert page(width=400).value("document.documentElement.scrollWidth") == 400


def test_a_long_finding_is_folded_until_it_is_clicked(world, page):
    led_team(world)
    world.ask("notify", "--level", "major", "word " * 380)
    shown, height = page(), "document.querySelector('#needs .grow').offsetHeight"
    folded = shown.value(height)
    shown.click("#needs .grow")
    assert folded < 80 < shown.value(height)
