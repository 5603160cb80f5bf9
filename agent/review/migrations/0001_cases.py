"""Cases, their encrypted states, and each version of the rules that a run has used."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.Text, primary_key=True),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("customer", "applicant", "product", "status", "created", "deadline")
        ),
        *(
            sa.Column(name, sa.Text)
            for name in ("amount", "recommendation", "decision", "fingerprint", "measured", "ended")
        ),
        sa.Column("faulted", sa.Boolean, nullable=False),
        sa.Column("tags", sa.JSON, nullable=False),
    )
    for columns in (["created"], ["customer", "created"], ["fingerprint"], ["ended"]):
        op.create_index(f"cases_{columns[0]}", "cases", columns)
    op.create_table(
        "states",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "rulebooks",
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
