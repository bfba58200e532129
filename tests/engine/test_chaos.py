"""Real engines are killed at the worst moments, with the lingering tick or without it."""

import contextlib

import psutil
import pytest

from collab.stage import Hold, until


def kill_ticks(stage):
    for process in stage.processes.running():
        with contextlib.suppress(psutil.Error):
            if "--hook" in process.cmdline() and "--answer" not in process.cmdline():
                process.kill()


@pytest.mark.parametrize("stage", ["2.163.0", "workbuddy"], indirect=True)
def test_each_letter_is_acted_on_once_by_the_main_of_its_time(stage, crew):
    main, sent = stage.open("[主控] first"), {}
    main.prompt("hello")

    def send(text, *options):
        sent[text] = crew.send("main", text, *options)
        return sent[text]

    def hold_in_memory(window, text):
        window.will(hold := Hold())
        window.start("work")
        assert hold.reached.wait(60)
        crew.reaches(send(text, "--urgent"), "posted")

    hold_in_memory(main, "letter-held")
    send("letter-behind")
    main.kill()
    send("letter-while-closed")
    main = stage.open(resume=main.id)
    crew.reaches(sent["letter-while-closed"], "handled")
    until(lambda: crew.session(main.id)["state"] == "idle")

    main.will(hold := Hold())
    crew.reaches(send("letter-seen"), "seen")
    assert hold.reached.wait(60)
    main.kill()
    kill_ticks(stage)
    main = stage.open(resume=main.id)
    main.prompt("go on")
    until(lambda: crew.session(main.id)["state"] == "idle")

    hold_in_memory(main, "letter-inherited")
    heir = stage.open("[主控] second")
    kill_ticks(stage)
    main.kill()
    send("letter-last")
    # With every tick dead, a session that has only just opened may miss the ring.
    heir.prompt("hello")

    holders = {text: crew.reaches(message_id, "handled")["session"] for text, message_id in sent.items()}
    for text, holder in holders.items():
        expected = heir if text in ("letter-inherited", "letter-last") else main
        assert holder == expected.id, text
        copies = [window.transcript.read_text(encoding="utf-8").count(text) for window in (main, heir)]
        assert copies == [expected is main, expected is heir], text
