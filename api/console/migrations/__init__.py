"""The revisions of the console database."""
