"""Jobs, watches, pulses and approvals."""
