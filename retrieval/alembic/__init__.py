"""The Alembic environment that every database shares."""
