"""数电票 invoices."""
