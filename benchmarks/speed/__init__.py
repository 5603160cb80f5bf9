"""Timings, each beside its peer where there is one."""
