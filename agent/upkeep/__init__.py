"""Keeping a home in order: checks, backups, moving onto servers, and expiry."""
