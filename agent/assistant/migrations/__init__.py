"""Revisions of the assistant's database."""
