import datetime as dt
import hashlib
from decimal import Decimal

import pytest

from support import render
from support.materials import read
from yiju.agent.materials.codes import valid_id, valid_uscc
from yiju.agent.materials.names import same_name, same_number
from yiju.agent.materials.records import is_active, is_open
from yiju.retrieval.errors import Unreadable

ID = "990101199003071237"
CODE = "91990100MA0T103750"
CONTRACT = f"""设备采购合同
合同编号：ST-2026-009
甲方（买方）：云岫市栖岩包装（集团）有限公司
乙方（卖方）：云岫市松涛机械有限公司
统一社会信用代码：{CODE}
第一条 甲方应在收到发票后支付合同总金额的30%，即29,289.60元，乙方应提供营业执照。
第二条 合同总金额（含税）为人民币97,632.00元（大写：玖万柒仟陆佰叁拾贰元整），其中税额11,232.00元。
第三条 合同期限自2026年3月1日起至2026年12月31日止。
签订日期：2026年2月26日"""
LICENCE = f"""营业执照
统一社会信用代码 {CODE}
名    称 云岫市松涛机械有限公司\t注册资本 伍佰万元整
类    型 有限责任公司（自然人独资）\t成立日期 2018年05月06日
法定代表人 褚云舒\t营业期限 2018年05月06日至长期
住    所 云岫市松涛路18号"""
ID_CARD = f"""姓名 褚云舒
性别 男 民族 汉
出生 1990 年 3 月 7 日
住址 云岫市松涛路18号
3单元502室
公民身份号码 {ID}
有效期限 2020.01.01-2040.01.01"""
CREDIT = f"""个人信用报告
报告编号：2026070200001 报告时间：2026-07-02 10:00:00
姓名：褚云舒 证件类型：身份证 证件号码：{ID}
信贷记录
账户数 2 1 1 --
发生过逾期的账户明细如下：
1.2020年5月6日云岫银行股份有限公司云岫分行发放的800,000元（人民币）个人住房商业贷款，2040年5月6日到期。截至2026年6月，余额612,000，当前无逾期。最近5年内有2个月处于逾期状态，没有发生过90天以上逾期。
从未逾期过的账户明细如下：
2.2021年1月8日云岫银行发放的贷记卡（人民币账户，卡片尾号：1234）。截至2026年6月，信用额度50,000，余额8,200（含未出单的大额专项分期余额3,000）。
3.2019年2月1日云岫银行发放的贷记卡（美元账户），2021年2月销户。
4.2024年9月3日云岫乐途消费金融有限公司为其他个人消费贷款授信，额度有效期至2027年9月3日，可循环使用。截至2026年6月，信用额度30,000元（人民币），余额为12,500，当前无逾期。
相关还款责任信息
1.2024年3月1日，为邰望（证件类型：身份证，证件号码：**************1234）在云岫银行办理的个人经营性贷款承担相关还款责任，责任人类型为保证人，相关还款责任金额200,000。截至2026年6月，贷款余额150,000。
机构查询记录明细
编号 查询日期 查询机构 查询原因
1 2026年6月3日 云岫银行 贷款审批
2 2026年5月9日 云岫银行 贷后管理
3 2026年5月2日 云岫银行信用卡中心 信用卡审批
个人查询记录明细
1 2026年7月2日 本人 本人查询（互联网个人信用信息服务平台）"""
REGISTRY = f"""企业信用信息公示报告
企业名称：云岫市松涛机械有限公司
统一社会信用代码：{CODE}
法定代表人：褚云舒
登记状态：存续（在营、开业、在册）
列入经营异常名录信息：暂无
查询日期：2026年7月2日"""
CASE = """被执行人姓名：{}
身份证号码：9901011990****1237
执行法院：云岫市松涛区人民法院
立案时间：2026年2月3日
案号：（2026）云0101执{}号
执行标的：{}
案件状态：{}
"""
ENFORCEMENT = "被执行人信息查询结果\n查询日期：2026年7月2日\n" + (
    CASE.format("褚云舒", 12, "86,000元", "终结本次执行") + "已限制高消费\n"
    + CASE.format("褚云舒", 13, "1.5万元", "执行完毕") + "是否失信：否"
)  # fmt: skip


@pytest.fixture(params=["text", "pdf"])
def document(request):
    if request.param == "text":
        return lambda text: read(text.encode("gb18030"), "a.txt")
    return lambda text: read(render.pdf(text.split("\n")), "a.pdf")


def values(material, *names):
    return tuple(getattr(material, name).value for name in names)


def test_contract(document):
    found = document(CONTRACT)
    assert values(found, "number", "buyer", "party_b", "amount") == (
        "ST-2026-009", "云岫市栖岩包装（集团）有限公司", "云岫市松涛机械有限公司", 97632,
    )  # fmt: skip
    assert values(found, "signed", "end") == (dt.date(2026, 2, 26), dt.date(2026, 12, 31))
    assert found.integrity == "passed"
    assert document(CONTRACT.replace("97,632", "197,632")).integrity == "failed"


def test_a_fact_points_to_its_source():
    source = read(CONTRACT, "a.txt").amount.source
    digest = hashlib.sha256(CONTRACT.encode()).hexdigest()
    assert (source.file, source.sha256, source.line) == ("a.txt", digest, 7)
    assert source.date == dt.date(2026, 2, 26)


@pytest.mark.parametrize(
    ("clause", "amount"),
    [
        ("合同价款：50万元。", 500_000),
        ("本合同总价为人民币（大写）伍拾万元整（¥500,000.00）。", 500_000),
        ("合同金额：人民币伍拾万元整，其中预付款100,000元。", 500_000),
        ("不含税合同金额442,477.88元，含税总价500,000元。", 500_000),
        ("合同金额（元）：500,000.00", 500_000),
        ("合同金额（万元）：50", 500_000),
        ("The total contract price is RMB 500,000.", 500_000),
        ("违约金为合同金额的5%，且不低于3,000元。", None),
        ("合同总价为70,000美元。", None),
        ("合同金额超过100,000元的，须另行审批。", None),
    ],
)
def test_spellings_of_a_price(clause, amount):
    found = read(f"购销合同\n需方：甲公司\n供方：乙公司\n{clause}", "a.txt")
    assert (found.amount.value, found.party_a.value) == (amount, "甲公司")
    assert (found.amount.unknown is None) == bool(amount)


def test_a_contract_with_a_schedule_is_no_statement():
    schedule = [["付款日期", "金额", "说明"], ["2026-03-01", "29,289.60", "预付款"]]
    assert read(render.pdf([*CONTRACT.split("\n"), schedule]), "a.pdf").amount.value == 97632


def test_licence(document):
    found = document(LICENCE)
    assert values(found, "name", "code", "representative", "capital", "expires") == (
        "云岫市松涛机械有限公司", CODE, "褚云舒", 5_000_000, dt.date.max,
    )  # fmt: skip
    assert found.integrity == "passed"
    assert document(LICENCE.replace(CODE, CODE[:-1] + "1")).integrity == "failed"


def test_a_sole_traders_licence_with_spaced_labels():
    found = read(LICENCE.replace("法定代表人", "经 营 者"), "a.txt")
    assert values(found, "representative", "code") == ("褚云舒", CODE)


def test_the_price_of_a_house_is_not_its_deposit():
    text = "房屋买卖合同\n买方：褚云舒\n定金为5万元。\n该房屋成交价格为人民币180万元。"
    assert read(text, "a.txt").amount.value == 1_800_000


def test_id_card(document):
    found = document(ID_CARD)
    assert values(found, "name", "number", "address", "expires") == (
        "褚云舒", ID, "云岫市松涛路18号3单元502室", dt.date(2040, 1, 1),
    )  # fmt: skip
    assert found.integrity == "passed"
    assert document(ID_CARD.replace("1990 年", "1980 年")).integrity == "failed"


def test_credit_report(document):
    found = document(CREDIT)
    assert values(found, "name", "total_debt", "guaranteed", "in_arrears") == (
        "褚云舒", 632_700, 150_000, False,
    )  # fmt: skip
    assert [(a.type, a.amount, a.closed, a.overdue_months) for a in found.accounts] == [
        ("loan", 800_000, False, 2),
        ("card", 50_000, False, 0),
        ("card", None, True, 0),
        ("credit_line", 30_000, False, 0),
        ("guarantee", 200_000, False, 0),
    ]
    assert found.enquiries_by_reason == {
        "贷款审批": 1,
        "贷后管理": 1,
        "信用卡审批": 1,
        "本人查询": 1,
    }
    assert [enquiry.counts for enquiry in found.enquiries] == [True, False, True, False]


@pytest.mark.parametrize(
    ("old", "new", "arrears", "debt"),
    [
        ("612,000，当前无逾期", "612,000，当前有逾期", True, 632_700),
        ("余额612,000，当前无逾期", "已变成呆账，余额612,000", True, 632_700),
        ("612,000，当前无逾期", "612,000", None, 632_700),
        ("没有发生过90天以上逾期", "其中1个月逾期超过90天", False, 632_700),
        ("余额612,000", "余额", False, None),
        ("2020年5月6日云岫", "云岫", None, None),
        ("账户数 2", "账户数 3", None, None),
    ],
)
def test_arrears_are_not_history_and_what_is_unread_is_unknown(old, new, arrears, debt):
    assert values(read(CREDIT.replace(old, new), "a.txt"), "in_arrears", "total_debt") == (
        arrears,
        debt,
    )


def test_a_report_cut_short_is_unverified():
    assert read(CREDIT, "a.txt").integrity == "passed"
    assert read(CREDIT.partition("机构查询")[0], "a.txt").integrity == "unverified"


def test_registry(document):
    assert values(document(REGISTRY), "code", "active", "abnormal") == (CODE, True, False)
    assert document(REGISTRY.replace("存续（在营、开业、在册）", "迁出")).active.unknown


def test_enforcement(document):
    cases = document(ENFORCEMENT).cases
    assert [(c.amount.value, c.open, c.spending_limited, c.dishonest) for c in cases] == [
        (86_000, True, True, False),
        (Decimal(15_000), False, False, False),
    ]
    assert same_number(cases[1].id_number.value, ID)


def test_enforcement_as_a_table():
    text = "被执行人,立案时间,案号,执行标的金额,状态\n褚云舒,2026-02-03,（2026）云01执7号,900,执行中\n褚云舒,2026-02-04,（2026）云01执8号,50,执行完毕"
    assert [(case.amount.value, case.open) for case in read(text).cases] == [
        (900, True),
        (50, False),
    ]


def test_no_case_must_be_said():
    head = "被执行人信息查询结果\n查询对象：褚云舒\n"
    assert read(head + "查询结果：未查询到相关记录", "a.txt").cases == []
    with pytest.raises(Unreadable, match="no case"):
        read(head, "a.txt")


@pytest.mark.parametrize(
    "data", [b"", b"  \n", "今天天气很好。".encode(), b"PK\x03\x04broken", bytes(range(256))]
)
def test_anything_else_is_refused(data):
    with pytest.raises(Unreadable):
        read(data, "a.txt")


def test_statuses():
    assert all(map(is_active, ["存续", "在营（开业）企业", "正常", "在業"]))
    assert {is_active(status) for status in ["吊销，未注销", "非正常", "开业后停业"]} == {False}
    assert all(map(is_open, ["", "终本", "结案", "部分已履行", "未履行完毕"]))


def test_codes_and_names():
    assert valid_id("11010519491231002x") and valid_id(ID) and valid_uscc(CODE)
    assert not any(map(valid_id, [ID[:-1] + "1", ID[:-1], "", "x" * 18]))
    assert same_name("栖岩（集团）", "栖岩(集團)") and same_name("SMITH, John", "Mr John Smith")
    assert not same_name("褚云舒", "褚云") and not same_name("***", "褚云舒")
    assert same_number("6299****2222", "6299 0000 1111 2222")
    assert not same_number("6299****2222", "6299000011113333")
