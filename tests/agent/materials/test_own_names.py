from yiju.agent.materials.read import read_material
from yiju.retrieval.settings import Settings


def test_own_transfers_in_pinyin_and_interest_under_a_code_column_are_not_income():
    rows = [
        "户名：张明远",
        "交易日期,摘要代码,交易金额,余额,对方户名",
        "2026-01-01,工资,9000.00,9000.00,云岫机械有限公司",
        "2026-01-10,汇入,5000.00,14000.00,ZHANG MINGYUAN",
        "2026-01-31,结息,3.00,14003.00,",
    ]
    statement = read_material("a.csv", "\n".join(rows).encode(), Settings.load())
    assert statement.monthly_income == 9000
