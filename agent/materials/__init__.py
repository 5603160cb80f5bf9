"""An applicant's materials, read into facts that point back to their source."""
