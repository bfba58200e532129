"""A script that sends its share of the mail, and now and then repeats a call with the same key."""

import random
import sys
import time
from pathlib import Path

from collab import cli
from tests.chaos.clock import Clock

ROLES = ("main", "back", "front")


def main(root, number, count):
    Clock(root).install()
    dice = random.Random(number)
    for serial in range(count):
        role = dice.choice(ROLES)
        body = f"letter-{role}-{number}-{serial}."
        argv = ["send", role, body, "--key", body, "--json", *["--urgent"] * (dice.random() < 0.02)]
        for _ in range(1 + (dice.random() < 0.05)):
            if code := cli.main(argv):
                return code
        # Spreads the mail over the run, so that it meets every fault.
        time.sleep(dice.random() / 5)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
