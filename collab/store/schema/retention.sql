-- Partial, so that `send` does not pay for it. It serves pruning and the digest's counts.
CREATE INDEX finished_messages ON messages (state, changed_at) WHERE NOT open;
