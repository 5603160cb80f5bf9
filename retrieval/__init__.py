"""Documents and citations, text and numerals, models, stores and search."""
