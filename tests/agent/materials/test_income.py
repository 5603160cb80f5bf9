from decimal import Decimal

import pytest

from support.materials import HOLDER, account, answers, read, statement
from yiju.agent.materials.statements.cashflow import cashflow
from yiju.retrieval.errors import InvalidInput


def bank(*rows, title="", **options):
    """Each row is `time,amount,counterparty,memo`, in 2026."""
    lines = [title, "交易时间,交易金额,对方户名,摘要", *(f"2026-{row}" for row in rows)]
    return read("\n".join([*lines, f"2026-{rows[0][:5]},-0.01,,短信费"]), **options)


def wallet(*rows):
    header = "支付宝交易明细\n交易时间,交易对方,商品说明,收/支,金额,收/付款方式,交易状态"
    return read("\n".join([header, *(f"2026-{row}" for row in rows)]), "wallet.csv")


def reasons(found):
    return [row.reason for row in found.cashflow.excluded]


RECEIPTS = {
    None: [
        "某某小额贷款有限公司,工资", "某某证券股份有限公司,代发", "某某理财顾问有限公司,代发其他", "某某商行,货款",
        "某某公司,贷款部绩效奖金", "某某公司,理财顾问费", "社保中心,退休金", "某某公司,归还货款", "褚云舒记小吃店,货款",
        "某某公司,合同到期结算款", "邰望,房租及押金", "银联商务,商户清算", "某某基金会,稿酬", "**舒,收钱码收款",
        ",代发工资 某某消费金融有限公司", "某某公司,贷记来账", "褚云,转账", "某某公司,银承到期托收", "某某公司,公积金补贴",
        "某某人寿保险股份有限公司,佣金", "ACME LTD,PAYROLL JAN", "某某公司,工资(已扣公积金)", "某某公司,现金管理系统维护服务费",
        "某某住房公积金管理中心,工资", "某某公司,周转箱货款", "某某公司,小额普通贷记", "某某公司,网银贷记", "某某外卖平台,商家提现",
    ],
    "own_account_transfer": [
        "褚云舒,工资", "褚 云 舒,", "*云舒,转账", "褚云舒(云岫银行),", "支付宝-褚云舒,", ",本人他行转入",
        "财付通支付科技有限公司,微信零钱提现", "支付宝（中国）网络技术有限公司,褚云舒支付宝转账", ",跨行转入-褚云舒", ",卡内转账", ",跨行自助归集", "**舒,转账",
    ],
    "loan_proceeds": [
        ",个贷发放", ",薪金贷放款", "某某小额贷款有限公司,代付", "邰望,借给你周转", ",公积金贷款发放", ",快贷支用",
        "重庆某某消费金融有限公司,", "某某公司,预支工资", ",票据贴现", ",工资贷", ",信用卡取现转入", ",LOAN DISBURSEMENT", "某某银行,白领e贷", "邰望,暂借",
        "深圳前海微众银行股份有限公司,银联入账", "某某消费金融有限公司,代发", "**舒,借款", "某某小贷公司,商户代付",
    ],
    "refund_or_reversal": ["某某店,消费撤销", ",抹账", "某某公司,货款退回", "国家金库,个税退税", "邰望,还你的钱", "邰望,还借款", ",汇款被退"],
    "wealth_redemption": [
        ",定期到期转活期", "某某证券,银证转账", "某某基金销售有限公司,", ",大额存单兑付", ",薪金煲赎回", "褚云舒,理财赎回",
        ",朝朝宝转出", ",薪金宝转入", ",活期+转出", ",通知存款支取", ",黄金卖出", ",整存整取销户",
    ],
    "interest": [",批量结息", ",代发利息", ",存款利息", ",INTEREST PAID"],
    "provident_fund_withdrawal": ["某某市住房公积金管理中心,代发", ",公积金提取还贷", "某某市住房公积金管理中心,租房提取 房租"],
    "cash_deposit": [",现金存入", ",ATM 存款", ",存款", ",CRS存现", ",卡存"],
    "reimbursement": ["某某公司,代发工资 差旅费", "医保中心,医疗报销"],
    "gift": ["二姨,压岁钱", "邰望,新婚礼金"],
    "shareholder_funds": ["邰望,增资款"],
    "one_off_receipt": ["某某财产保险股份有限公司,车险理赔", "邰望,卖车款", "某某公司,投标保证金", ",彩票奖金"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("reason", "receipt"), [(reason, row) for reason, rows in RECEIPTS.items() for row in rows]
)
def test_receipts_are_told_by_payer_and_memo(reason, receipt):
    assert reasons(bank(f"01-05,+8000,{receipt}")) == ([reason] if reason else [])


@pytest.mark.parametrize(
    ("rows", "income"),
    [
        (["01-05 09:00,9000,甲,货款", "01-05 15:00,-9000,乙,货款"], 0),
        (["01-05 09:00,9000,甲,转账", "01-05 15:00,-8998,乙,转账"], 0),
        (["01-05 09:00,9000,甲,转账", "01-05 10:00,-5000,乙,转账", "01-05 11:00,-4000,丙,转账"], 0),
        (["01-05 09:00,5000,甲,转账", "01-05 10:00,4000,乙,转账", "01-05 11:00,-9000,丙,转账"], 0),
        (["01-05 23:00,9000,甲,转账", "01-06 08:00,-9000,乙,转账"], 0),
        (["01-05 09:00,9000,甲,工资", "01-05 15:00,-9000,甲,转账"], 0),
        (["01-05 09:00,9000,甲,工资", "01-05 15:00,-9000,乙,转账"], 9000),
        (["01-05 09:00,9000,甲,货款", f"01-05 15:00,-9000,{HOLDER},转账"], 9000),
        (["01-05 09:00,9000,甲,房租", "01-05 15:00,-9000,,贷款还款"], 9000),
        (["01-05 09:00,50,甲,收款", "01-05 15:00,-50,乙,转账"], 50),
        (
            ["01-05 09:00,9000,甲,货款", "01-05 10:00,9000,乙,货款", "01-05 15:00,-9000,甲,转账"],
            9000,
        ),
        (["01-05,9000,甲,工资", "01-07,-9000,甲,冲正", "01-08,8000,甲,工资"], 8000),
        (["01-05,9000,甲,工资", "01-05,9000,甲,工资", "01-05,-9000,甲,冲正"], 9000),
        (["01-05,9000,甲,工资", "01-05,-9000,甲,冲正", "01-05,9000,甲,工资"], 9000),
        (["01-05,9000,甲,货款", "01-20,-9000,甲,退货款"], 0),
        (["01-05,-9000,甲,转账", "01-06,9000,甲,汇入"], 0),
    ],
)
def test_money_that_goes_out_again(rows, income):
    assert bank(*rows).monthly_income == income


def test_policy_may_count_only_the_doubtful_kinds():
    rows = ("01-05,600,,现金存入", "01-06,900,,放款")
    assert bank(*rows, income={"counts": ["cash_deposit"]}).monthly_income == 600
    with pytest.raises(InvalidInput, match=r"income\.counts"):
        bank(*rows, income={"counts": ["loan_proceeds"]})


@pytest.mark.parametrize(
    ("title", "months"),
    [
        ("", 3),
        ("2026-01-01至2026-06-30", 6),
        ("20260115-20260714", 6),
        ("期间：2026年1月-2026年6月", 6),
    ],
)
def test_empty_months_are_in_the_average(title, months):
    found = bank("02-05,600,甲,工资", "04-05,600,甲,工资", title=title)
    assert found.monthly_income == 1200 // months


def test_seven_paydays_are_not_divided_by_six():
    rows = [f"0{month}-15,700,甲,工资" for month in range(1, 8)]
    assert bank(*rows, title="2026-01-15 至 2026-07-15").monthly_income == 700


def test_overlapping_exports_count_once():
    rows = account()
    early = read(statement([row for row in rows if row.when.month <= 4], title=[]))
    late = read(statement([row for row in rows[::-1] if row.when.month >= 3], "English", title=[]))
    flow = cashflow([early, late, early], HOLDER)
    assert flow.monthly_income == answers(rows)["monthly_income"]
    assert flow.monthly_repayments == Decimal("3250.40")
    assert len(flow.duplicates) == early.rows + sum(row.when.month in (3, 4) for row in rows)


def test_equal_receipts_in_two_accounts_both_count():
    both = [bank("01-05,600,甲,房租", title=f"账号：62990000{last}") for last in ("1111", "2222")]
    assert cashflow(both).monthly_income == 1200


def test_money_moved_between_two_files_is_no_income():
    sent = read("账号：629900001111\n日期,金额,对方账号\n2026-01-05,-700,629900002222")
    assert cashflow([sent, bank("01-05,700,,转入", title="账号：629900002222")]).monthly_income == 0


def test_a_wallet_and_its_card():
    card = bank(
        *(f"0{month}-09,-800,支付宝,借呗还款" for month in (1, 2)),
        "01-20,3000,支付宝（中国）网络技术有限公司,银联入账",
    )
    paid = wallet(
        *(
            f"0{month}-08,借呗,借呗还款,不计收支,800,云岫银行储蓄卡(2222),还款成功"
            for month in (1, 2)
        ),
        "01-18,**岚,收钱码收款,收入,3000,,交易成功",
        "01-19,云岫银行,提现,不计收支,3000,余额,交易成功",
    )
    flow = cashflow([card, paid], HOLDER)
    assert (flow.qualifying_total, flow.monthly_repayments, len(flow.duplicates)) == (3000, 800, 2)


def test_only_the_refunded_part_of_a_sale_is_left_out():
    assert wallet("01-18,甲,收款,收入,100,,已退款(￥30.00)").monthly_income == 70


def test_repayments():
    found = bank(
        *(f"0{month}-18,-3000,,按揭第{month}期" for month in range(1, 7)),
        *(f"0{month}-20,-500,某某小额贷款有限公司,代扣" for month in (1, 2)),
        *(f"0{month}-21,-900,,贷款利息" for month in (3, 6)),
        *(f"0{month}-25,-7000,,信用卡还款" for month in range(1, 7)),
        "05-02,-90000,,提前还款",
        "05-14,24000,某某消费金融有限公司,放款",
        "06-14,-2100,某某消费金融有限公司,还款",
    )
    loans = sorted((loan.monthly, loan.ongoing) for loan in found.cashflow.repayments)
    assert loans == [(300, True), (500, False), (2100, True), (3000, True)]
    assert found.cashflow.monthly_repayments == 5400
