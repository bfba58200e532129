"""Everything that knows WorkBuddy: its paths, routes and record shapes."""
