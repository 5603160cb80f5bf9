"""Evaluation, the stock stack as a peer, and timings."""
