import json

from tests.chaos.hook import STEPS
from tests.chaos.run import is_clean, run


def test_no_mail_is_lost_misdirected_or_seen_twice(tmp_path):
    figures = run(tmp_path, count=400, seed=1, beats_between_kills=1)

    assert is_clean(figures), json.dumps(figures, indent=2)
    assert figures["accepted"] >= 400
    assert figures["ticks killed"].keys() >= {" ".join(step) for step in STEPS}
    assert figures["sent again"] and figures["host"]["handovers"]
