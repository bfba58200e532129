"""`python -m collab.stage.engines [NAME...]` fills the cache ahead of time."""

import sys

from collab.errors import CollabError
from collab.stage.engines import ENGINES, fetch


def main(names: list[str]) -> int:
    try:
        for name in names or ENGINES:
            sys.stdout.write(f"{name}\t{fetch(name).command[-1]}\n")
    except CollabError as error:
        sys.stderr.write(f"{error}\n")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
