"""Bank statements and wallet exports."""
