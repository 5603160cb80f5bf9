"""Rules that credit staff write, what they measure, and the clauses they rest on."""
