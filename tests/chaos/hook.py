"""A real hook process, whose functions are wrapped so that it dies at the step that the driver has armed."""

import os
import pkgutil
import sys
from pathlib import Path

from collab import cli, processes
from collab.clock.rest import Rest
from collab.host import gateway
from collab.routes import parcels
from tests.chaos.clock import Clock

STEPS = [
    ("before", "collab.tick:observe"),
    ("before", "os:replace"),
    ("after", "os:replace"),
    ("before", "collab.store.wakeups:reserve"),
    ("after", "collab.store.messages:update"),
    ("after", "collab.store.wakeups:reserve"),
    ("after", "collab.routes.gateways:Gateways.post"),
    ("before", "collab.host.gateway:reply"),
    ("before", "httpx:Client.post"),
    ("after", "collab.host.gateway:reply"),
    ("after", "collab.routes.gateways:Gateways._posted"),
    ("before", "collab.act.mail:_move"),
    ("after", "collab.act.mail:_move"),
    ("before", "collab.tick:remember"),
]
# A process that dies at a step exits with this plus the step's index.
FIRST_CODE = 100


def die_at(index, armed):
    when, target = STEPS[index]
    module, _, path = target.partition(":")
    inner, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{inner}")
    function = getattr(owner, name)

    def check(moment):
        if moment == when and armed.read_text() == str(index):
            os._exit(FIRST_CODE + index)

    def wrapped(*args, **options):
        check("before")
        result = function(*args, **options)
        check("after")
        return result

    setattr(owner, name, wrapped)


def sign_parcels():
    """Tell the gateway who is posting, and when that tick began to look at the host."""
    reserve = parcels.reserve

    def signed(places, db, plan, post, now):
        if parcel := reserve(places, db, plan, post, now):
            parcel.text += f"\ntick {os.getpid()} looked {plan.snapshot.now}"
        return parcel

    parcels.reserve = signed


def shorten_real_waits():
    seconds = Rest._seconds
    Rest._seconds = lambda rest, plan: min(seconds(rest, plan), 0.2)
    gateway._REPLY_SECONDS = 1.0


def main(root, engine, event):
    Clock(root).install()
    processes.engine_above = lambda direct_child: engine
    sign_parcels()
    shorten_real_waits()
    for index in range(len(STEPS)):
        die_at(index, root / "armed")
    return cli.main(["--tick", "--hook", event])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
