"""One reader a format. Each yields the same blocks."""
