"""Documents, their chunks and their vectors."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "state",
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("embedder", sa.Text, nullable=False),
        sa.Column("average_terms", sa.Integer, nullable=False),
    )
    op.execute("INSERT INTO state VALUES (0, '', '', 0)")
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("changed", sa.Integer, nullable=False, index=True),
        sa.Column("entry", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "chunks",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("chunk", sa.Text, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False, index=True),
    )
    op.create_table(
        "vectors",
        sa.Column("key", sa.LargeBinary, primary_key=True),
        sa.Column("embedder", sa.Text, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
    )
