"""Revisions of a catalog."""
