"""`python -m tests.screenshots DIR` makes the pictures of the board in docs/.

It runs the demo in DIR/en and DIR/zh, unless a run is there already, and shoots the board that its tick left.
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.browser import chromium

_DOCS = Path(__file__).parent.parent / "docs"
_PICTURES = {"en": "board.png", "zh": "board.zh.png"}
_WIDTH, _SCALE, _MAX_BYTES = 1200, 1.25, 300_000


def board_of_a_demo(folder, language):
    if not folder.exists():
        command = [sys.executable, "-m", "collab", "demo", "--keep", str(folder)]
        subprocess.run(command, env=os.environ | {"COLLABD_LANG": language}, check=True)
    [board] = folder.glob("*/*/collab/board.html")
    return board


def shoot(browser, board):
    """Down to the end of the tasks, as it looked just after it was written."""
    just_written = "Date.now = () => (data.at + 3) * 1000, drawFreshness()"
    bottom = browser.open(board, _WIDTH).value(f"{just_written}, byId('messages').offsetTop")
    browser.open(board, _WIDTH, bottom - 1, scale=_SCALE)
    browser.value(just_written)
    return browser.screenshot()


def main(root):
    boards = {language: board_of_a_demo(root / language, language) for language in _PICTURES}
    with chromium() as browser:
        for language, name in _PICTURES.items():
            size = (_DOCS / name).write_bytes(shoot(browser, boards[language]))
            print(f"docs/{name}: {size} bytes")
            assert size < _MAX_BYTES


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
