import time
from types import SimpleNamespace

import pytest

from collab import beacons, wake
from collab.model.brakes import Spent
from collab.schedule import pulses
from collab.store import pulses as pulse_rows
from collab.store import wakeups


@pytest.fixture
def sleeper(world, monkeypatch):
    """A pulse's sleep moves the clock, and `meanwhile` maps seconds slept to what happens then."""
    made = SimpleNamespace(slept=0, meanwhile={})

    def sleep(seconds):
        world.passes(seconds)
        made.slept += seconds
        for at in [at for at in made.meanwhile if at <= made.slept]:
            made.meanwhile.pop(at)()

    monkeypatch.setattr(pulses, "time", SimpleNamespace(time=lambda: time.time(), sleep=sleep))
    return made


def team_of(world):
    return next(iter(world.tick().teams)).key


def test_a_pulse_is_silent_runs_once_and_counts(world, main, sleeper):
    began = time.time()
    done = world.run("pulse", session=main)
    assert (done.code, done.out, done.err) == (0, "", "") and 300 <= time.time() - began < 310
    assert wakeups.spent_since(world.db, 0) == {team_of(world): Spent(1, 1)} and not world.tick().owed


def test_its_note_is_mail(world, main, sleeper):
    world.run("pulse", "5", "--note", "look at the deploy", session=main)
    world.tick()
    assert "look at the deploy" in main.posts[0]


def test_a_chain_stops_at_its_budget_and_says_so(world, main, sleeper):
    world.configure("[brakes]\ntimer_wakeups_per_day = 3")
    assert [world.run("pulse", "5", session=main).code for _beat in range(4)] == [0, 0, 0, 1]
    assert "Pulses have stopped" in world.alerts("budget")[0]["text"]
    sleeper.meanwhile[3600] = lambda: world.run("resume")
    assert world.run("pulse", "5", session=main).code == 0 and sleeper.slept >= 3600
    assert not world.alerts("budget")


def test_finished_work_ends_the_chain_even_if_the_agent_re_arms(world, main, sleeper):
    team = team_of(world)
    sleeper.meanwhile[10] = lambda: pulse_rows.stop(world.db, team, time.time())
    for _wake in range(2):
        assert "work is finished" in world.run("pulse", session=main).err
    assert sleeper.slept < 11
    sleeper.meanwhile[7200] = lambda: pulse_rows.allow(world.db, team)
    assert world.run("pulse", session=main).code == 0 and sleeper.slept >= 7200


def test_pause_finds_and_ends_a_pulse(world, main, sleeper):
    found = []
    sleeper.meanwhile[1] = lambda: found.append(beacons.any_waiter(world.places))
    sleeper.meanwhile[2] = lambda: wake.set_paused(world.places, True)
    assert "paused" in world.run("pulse", session=main).err
    assert found == [True] and not beacons.any_waiter(world.places)


def test_with_no_gateway_mail_ends_a_pulse_early(world, sleeper):
    main = world.session("[主控]", gateway=False)
    sleeper.meanwhile[5] = lambda: world.deliver("main", "news")
    assert world.run("pulse", session=main).code == 0 and sleeper.slept < 6
