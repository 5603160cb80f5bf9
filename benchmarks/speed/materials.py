"""Reading a long statement."""

import random
import time
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

from ...agent.materials.read import read_material
from ...retrieval.settings import Settings

_RECEIPTS = ["货款", "货款", "服务费", "转账", "退款", "借款"]
_PAYMENTS = ["消费", "货款", "转账", "贷款还款"]


def statement(rows: int) -> bytes:
    """Half a year of a busy account, newest first, in GB18030. No two memos are the same."""
    chance, balance = random.Random(0), Decimal(5_000_000)
    lines = []
    for row in range(rows):
        amount = Decimal(chance.randrange(100, 2_000_000)) / 100
        paid_in = chance.random() < 0.5
        balance += amount if paid_in else -amount
        when = datetime(2026, 1, 1) + timedelta(seconds=181 * 86_400 * row // rows)
        sides = f',"{amount:,.2f}"' if paid_in else f'"{amount:,.2f}",'
        memo = f"{chance.choice(_RECEIPTS if paid_in else _PAYMENTS)} 单号{row}"
        lines.append(f'{when},{sides},"{balance:,.2f}",云岫第{chance.randrange(3000)}商行,{memo}')
    head = ["户名：云岫市松涛机械有限公司", "交易时间,借方发生额,贷方发生额,余额,对方户名,摘要"]
    return "\r\n".join(head + lines[::-1]).encode("gb18030")


def measure(data: Path, scratch: Path) -> dict[str, float]:
    settings = Settings.load(scratch)

    def seconds(rows: int) -> float:
        file = statement(rows)
        times = []
        for _ in range(3):
            started = time.perf_counter()
            read = read_material("statement.csv", file, settings)
            times.append(time.perf_counter() - started)
            assert read.kind == "statement" and read.rows == rows and not read.balance_breaks
            del read
        return sorted(times)[1]

    short, long = seconds(5_000), seconds(50_000)
    return {
        "statement_5000_rows_s": short,
        "statement_50000_rows_s": long,
        "statement_50000_against_ten_5000": long / (10 * short),
    }
