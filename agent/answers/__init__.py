"""Answers to questions on the rules, quoted from them or verified against them."""
