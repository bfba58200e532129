"""Pure decisions: from a snapshot to a list of actions. Nothing here reads a file, the store or the clock."""
