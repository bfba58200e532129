"""Past mail, put straight into the store."""

import time

from collab.model.mail import SCRIPT, Address, Draft, State
from collab.store import messages, successions

DAY = 86400


def team_of(world):
    return next(iter(successions.latest(world.db)))


def finished(world, body="old news", *, age=0, role="main", sender=SCRIPT, **options):
    """A message that was handled `age` seconds ago."""
    at = time.time() - age
    with world.db:
        message_id = messages.add(
            world.db, Draft(Address(team_of(world), role, None), body, sender, **options), at
        )
        for state in (State.SEEN, State.HANDLED):
            messages.update(world.db, messages.get(world.db, message_id), at, state)
    return message_id


def many_finished(world, count, age=0, apart=1):
    with world.db:
        return [finished(world, f"note {n}", age=age + (count - n) * apart) for n in range(count)]


def led_team(world, *workers):
    """Main and then each worker, all open and known to a tick."""
    sessions = [world.session(title) for title in ("[主控]-lead", *(f"[协作]-{name}" for name in workers))]
    world.tick()
    return sessions
