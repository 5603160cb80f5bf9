"""A loan application, from its files to the decision of a person."""
