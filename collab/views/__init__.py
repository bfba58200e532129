"""What the person is shown. Each view rests on the tick's own plan, and writes nothing."""
