"""One collection at rest: its catalog, its originals and its derived index."""
