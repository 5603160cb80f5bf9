"""An append-only log, chained with a key."""
