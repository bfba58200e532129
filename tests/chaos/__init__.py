"""The chaos run. `python -m tests.chaos` is the long one; `test_chaos.py` is the short one."""
