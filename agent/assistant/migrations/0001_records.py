"""Conversations, confirmations, tickets and feedback."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _number() -> sa.Column[int]:
    return sa.Column("number", sa.Integer, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "conversations", sa.Column("key", sa.Text, primary_key=True), *_texts("updated", "state")
    )
    op.create_index("conversations_updated", "conversations", ["updated"])
    op.create_table("confirmations", _number(), *_texts("customer", "case", "text", "by", "at"))
    op.create_index("confirmations_customer", "confirmations", ["customer"])
    op.create_table(
        "tickets",
        _number(),
        *_texts("operation", "customer", "request", "refs", "requested_by", "at"),
        *_texts("status", "decided_by", "note"),
        sa.Column("decided_at", sa.Text),
    )
    op.create_index("tickets_customer", "tickets", ["customer"])
    op.create_table(
        "ticket_requests",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("ticket", sa.Integer, sa.ForeignKey("tickets.number"), nullable=False),
    )
    op.create_table("feedback", _number(), *_texts("status", "scope", "item"))
