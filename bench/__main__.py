import argparse
import os
import platform
import tempfile
from pathlib import Path

from bench import floors, homes, latency, peers, scale
from tests.fakehost import FakeEngine

USUAL = (
    peers.hooks,
    peers.commands,
    peers.throughput,
    latency.latency,
    scale.crowd,
    scale.week,
    floors.floors,
    homes.homes,
)
PARTS = {part.__name__: part for part in (*USUAL, homes.tenfold)}

parser = argparse.ArgumentParser("python -m bench", description="Prints a Markdown table of medians.")
parser.add_argument(
    "parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all but the last"
)
parser.add_argument("--rounds", type=int, default=30)
args = parser.parse_args()
if unknown := set(args.parts) - PARTS.keys():
    parser.error(f"there is no part {min(unknown)}")

print(
    f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
)
parts = [PARTS[name] for name in args.parts] or USUAL
if set(parts) - {floors.floors, homes.homes, homes.tenfold}:
    print("| Work | collabd | Against | Ratio | Target |\n|---|--:|--:|--:|--:|")
for part in parts:
    with tempfile.TemporaryDirectory() as root:
        try:
            part(Path(root), args.rounds)
        finally:
            for engine in list(FakeEngine.running):
                engine.kill()
