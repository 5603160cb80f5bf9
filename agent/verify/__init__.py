"""Statements checked against clauses: claims, provisions, verdicts."""
