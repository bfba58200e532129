"""Who runs the tick, and for how long."""
