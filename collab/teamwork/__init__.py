"""Tasks, dispatches, leases and briefs: what makes sessions a team."""
