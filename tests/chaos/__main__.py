"""The long chaos run: prints its figures, and exits 1 if any message was lost, misdirected or seen twice."""

import argparse
import gc
import json
import sys
import tempfile
from pathlib import Path

from tests.chaos.run import is_clean, run

parser = argparse.ArgumentParser("python -m tests.chaos", description=__doc__)
parser.add_argument("--messages", type=int, default=10_000)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument(
    "--keep", type=Path, metavar="DIR", help="an empty folder in which to leave the run's files"
)
args = parser.parse_args()
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    figures = run((args.keep or Path(scratch)).resolve(), args.messages, args.seed, beats_between_kills=20)
    print(json.dumps(figures, indent=2))
    # Commands that ran in this process left the store open, and Windows cannot delete an open file.
    gc.collect()
sys.exit(not is_clean(figures))
