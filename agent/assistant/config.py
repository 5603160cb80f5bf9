"""The assistant's settings."""

import re

from pydantic import Field

from ...retrieval.settings import Section


class AssistantSettings(Section):
    table = "assistant"
    customer_pattern: re.Pattern[str] = re.compile(r"[A-Z]{1,4}-?\d{3,20}")
    conversation_days: float = Field(default=30, gt=0, le=36500)  # since the last message
    # What is searched for to find the clause that governs each operation.
    fee_waiver_query: str = "费用减免应当由谁审批"
    rate_discount_query: str = "利率优惠应当由谁审批"
    unfreeze_query: str = "账户解冻应当由谁审批"
