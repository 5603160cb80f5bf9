"""An invented account with known answers, the ways banks lay it out, and printed invoices."""

import csv
import datetime as dt
import io
import random
from dataclasses import dataclass
from decimal import Decimal

from support import render
from yiju.agent.materials.read import read_material
from yiju.retrieval.settings import Settings

HOLDER = "褚云舒"
OPENING = Decimal("52000.00")
EMPLOYER = "云岫市拾光基金销售有限公司"


def read(data, name="file.csv", applicant=HOLDER, password=None, **settings):
    data = data.encode() if isinstance(data, str) else data
    return read_material(name, data, Settings.load(**settings), applicant, password)


@dataclass
class Row:
    when: dt.datetime
    amount: Decimal
    kind: str
    party: str
    note: str
    income: bool = False
    balance: Decimal = Decimal(0)

    def __post_init__(self):
        self.paid_in = self.amount > 0
        self.size = abs(self.amount)
        self.day, self.time = f"{self.when:%Y-%m-%d}", f"{self.when:%H:%M:%S}"
        self.credit, self.debit = (f"{self.size:,}", "") if self.paid_in else ("", f"{self.size:,}")
        self.account = f"9900{sum(map(ord, self.party)):012}" if self.party else ""


def account(seed=0, purchases=3):
    """January to June 2026, oldest first. `purchases` is the number in each month."""
    chance = random.Random(seed)
    rows = []

    def add(month, day, amount, *words, hour=10, income=False):
        when = dt.datetime(2026, month, day, hour, chance.randrange(60), chance.randrange(60))
        rows.append(Row(when, Decimal(amount).quantize(Decimal("0.01")), *words, income))

    for month in range(1, 7):
        pay = Decimal(chance.randrange(1_200_000, 1_300_000)) / 100
        add(month, 10, pay, "代发工资", EMPLOYER, "", income=True)
        add(month, 18, "-3250.40", "贷款还款", "", "住房按揭")
        for _ in range(purchases):
            spent = Decimal(-chance.randrange(500, 90_000)) / 100
            add(month, chance.randrange(1, 29), spent, "消费", "松间面馆", "", hour=19)
    add(1, 22, "20000", "跨行转入", HOLDER, "")
    add(2, 3, "60000", "网银转入", "云岫乐途消费金融有限公司", "")
    add(3, 21, "18.06", "结息", "", "", hour=0)
    add(4, 7, "45000", "转入", "闻人澈", "", hour=9)
    add(4, 7, "-45000", "转出", "邰望", "", hour=15)
    add(5, 2, "3000", "转入", "司空岚", "五月房租", income=True)
    add(5, 26, "699", "退货", "松间百货", "")
    rows.sort(key=lambda row: row.when)
    balance = OPENING
    for row in rows:
        row.balance = balance = balance + row.amount
    return rows


def answers(rows):
    income = sum(row.amount for row in rows if row.income) / 6
    return {
        "rows": len(rows),
        "total_in": sum(row.amount for row in rows if row.paid_in),
        "total_out": sum(row.size for row in rows if not row.paid_in),
        "monthly_income": income.quantize(Decimal("0.01"), "ROUND_HALF_UP"),
        "balance_breaks": [],
    }


def figures(statement):
    return {name: getattr(statement, name) for name in answers(account())}


def _sides(r):
    ours, theirs = (HOLDER, "6299000011112222"), (r.party, r.account)
    return (*theirs, *ours) if r.paid_in else (*ours, *theirs)


# Headings, and a row's cells under them.
LAYOUTS = {
    "plain": (
        "交易日期,摘要,收入,支出,余额,对方户名,附言",
        lambda r: (r.day, r.kind, r.credit, r.debit, f"{r.balance:,}", r.party, r.note),
    ),
    "flag beside an unsigned amount, two languages in a heading": (
        "序号\nSerial,交易日期\nTrans Date,交易时间\nTrans Time,交易类型\nTrading Type,借贷状态\nDc Flg,交易金额\nTrans Amt,余额\nBalance,对方账号\nPayment Receipt Account,对方户名\nPayment Receipt Name,摘要\nAbstract",
        lambda r: (7, r.day, r.time, r.kind, "贷 Cr" if r.paid_in else "借 Dr", r.size, r.balance, r.account, r.party, r.note),
    ),
    "signed, with a time in the date": (
        "交易时间,子账号,储种,币种,钞汇,交易金额,交易余额,对方户名,对方账号,摘要,交易渠道,附言",
        lambda r: (f"{r.day} {r.time}", "0001", "定期一本通", "人民币", "钞", r.amount, r.balance, r.party, r.account, r.kind, "ATM存款", r.note),
    ),
    "currency before each figure": (
        "交易日期,收入金额,支出金额,账户余额,交易摘要,对方账号,对方户名,用途",
        lambda r: (f"{r.when:%Y%m%d}", r.credit and f"RMB {r.credit}", r.debit and f"RMB {r.debit}", f"RMB {r.balance:,}", r.kind, r.account, r.party, r.note),
    ),
    "name and account in a cell": (
        "凭证类型,凭证号码,交易时间,摘要,交易金额,账户余额,现转标志,交易机构,对方户名/账号,对方行名",
        lambda r: ("卡", "6299", f"{r.when:%Y/%m/%d %H:%M}", r.kind + r.note, f"{r.amount:+,}", r.balance, "转账", "理财中心", f"{r.party}/{r.account}", "微众银行"),
    ),
    "payer and payee": (
        "交易时间,付款方姓名,付款方账号,收款方姓名,收款方账号,交易类型,交易金额,账户余额,摘要,备注",
        lambda r: (f"{r.when:%Y年%m月%d日}", *_sides(r), "转入" if r.paid_in else "转出", r.size, r.balance, r.kind, r.note),
    ),
    "money out with a minus": (
        "发生时间,业务类型,收入金额（+元）,支出金额（-元）,账户余额（元）,对方名称,备注",
        lambda r: (f"{r.when:%Y%m%d%H%M%S}", r.kind, r.credit or "0.00", f"-{r.debit}" if r.debit else "0.00", r.balance, r.party, r.note),
    ),
    "both sides and a flag": (
        "凭证号,本方账号,对方账号,交易时间,借/贷,借方发生额,贷方发生额,对方行号,摘要,用途,对方单位名称,余额",
        lambda r: (0, "6299000011112222", r.account, f"{r.when:%Y.%m.%d}", "贷" if r.paid_in else "借", r.debit or "--", r.credit or "--", 1, r.kind, r.note, r.party, r.balance),
    ),
    "a flag of digits": (
        "入账日,借贷标志,发生额,上笔余额,当前余额,摘要描述,对手姓名,留言",
        lambda r: (f"{r.when:%y%m%d}", 2 if r.paid_in else 1, r.size, r.balance - r.amount, r.balance, r.kind, r.party, r.note),
    ),
    "no sign at all": (
        "日期,业务种类,金额,结存,交易对方,附言",
        lambda r: (f"{r.when:%m-%d}", r.kind, r.size, r.balance, r.party, r.note),
    ),
    "one column for both": (
        "交易日期,账号,摘要,收入/支出金额,余额,对方户名,备注",
        lambda r: (f"{r.day}\n{r.time}", "6299000011112222", r.kind, f"{r.amount:+,}", r.balance, r.party or "（空）", r.note),
    ),
    "two rows of headings": (
        "日期,摘要,发生额,,余额,对方信息,,附言|,,借方,贷方,,户名,账号,",
        lambda r: (r.day, r.kind, r.debit, r.credit, r.balance, r.party, r.account, r.note),
    ),
    "a signed column named for both sides": (
        "交易时间,记账日,收入/支出,余额,入账账号,付款行,对方,摘要说明",
        lambda r: (f"{r.when:%H%M%S}", f"{r.when:%y%m%d}", r.amount, r.balance, "6299000011112222", "云岫银行", r.party, r.kind + r.note),
    ),
    "a flag named for both sides": (
        "日期,存入/支取,交易额,账面余额,往来单位,业务摘要",
        lambda r: (r.day, "存入" if r.paid_in else "支取", r.size, r.balance, r.party, r.kind + r.note),
    ),
    "in fen": (
        "会计日期,交易名称,支/收,交易金额(分),余额(分),收(付)方名称,事由",
        lambda r: (r.day, r.kind, "收" if r.paid_in else "支", int(r.size * 100), int(r.balance * 100), r.party, r.note),
    ),
    "traditional": (
        "交易日,摘要,提款金額,存款金額,結餘,對方戶名,備註",
        lambda r: (f"{r.when:%d/%m/%Y}", r.kind, r.debit, r.credit, r.balance, r.party, r.note),
    ),
    "English": (
        "Posting Date,Value Date,Description,Paid out,Paid in,Running Balance (CNY),Payee / Payer",
        lambda r: (f"{r.when:%d-%b-%y}", f"{r.when:%d %b %Y}", f"{r.kind} {r.note}", r.debit, r.credit, f"{r.balance:,} CR", r.party),
    ),
    "English, brackets": (
        "Date,Transaction Details,Amount,Balance,Counterparty",
        lambda r: (f"{r.when.month}/{r.when.day}/2026", f"{r.kind} {r.note}", r.credit or f"({r.debit})", r.balance, r.party),
    ),
    "decimal comma, day numbers": (
        "记账日期,摘要,交易金额,余额,对方户名,附言",
        lambda r: ((r.when.date() - dt.date(1899, 12, 30)).days, r.kind, str(r.amount).replace(".", ","), f"{r.balance:,}".translate({44: ".", 46: ","}), r.party, r.note),
    ),
}  # fmt: skip
TITLE = [["云岫银行账户交易明细"], [f"户名：{HOLDER}", "账号：6299000011112222"], ["起止日期：2026-01-01 至 2026-06-30"]]  # fmt: skip


def table(rows, layout="plain"):
    headings, cells = LAYOUTS[layout]
    header = [line.split(",") for line in headings.split("|")]
    return header + [list(map(str, cells(row))) for row in rows]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def statement(rows, layout="plain", title=TITLE):
    return as_csv([*title, *table(rows, layout)])


def statement_pdf(rows, layout="plain", footer=(), **options):
    items = [f"# {TITLE[0][0]}", "  ".join(TITLE[1]), TITLE[2][0], table(rows, layout), *footer]
    return render.pdf(items, **({"size": 9} | options))


INVOICE = {
    "number": "26992000000000880417",
    "buyer": "云岫市栖岩包装（集团）有限公司",
    "buyer_id": "91990100MA0P3W8D05",
    "seller": "云岫市松涛机械有限公司",
    "seller_id": "91990100MA0T103750",
    "amount_without_tax": "86400.00",
    "tax": "11232.00",
    "total": "97632.00",
    "total_in_words": "玖万柒仟陆佰叁拾贰圆整",
    "remark": "合同编号：ST-2026-009",
}


def invoice_xml(**changes):
    f = INVOICE | changes
    return f"""<?xml version="1.0" encoding="UTF-8"?><EInvoice><EInvoiceData>
<SellerInformation><SellerIdNum>{f["seller_id"]}</SellerIdNum><SellerName>{f["seller"]}</SellerName></SellerInformation>
<BuyerInformation><BuyerIdNum>{f["buyer_id"]}</BuyerIdNum><BuyerName>{f["buyer"]}</BuyerName></BuyerInformation>
<BasicInformation><TotalAmWithoutTax>{f["amount_without_tax"]}</TotalAmWithoutTax><TotalTaxAm>{f["tax"]}</TotalTaxAm>
<TotalTax-includedAmount>{f["total"]}</TotalTax-includedAmount><TotalTax-includedAmountInChinese>{f["total_in_words"]}</TotalTax-includedAmountInChinese></BasicInformation>
<IssuItemInformation><ItemName>*通用设备*减速机</ItemName><Amount>{f["amount_without_tax"]}</Amount><TaxRate>13%</TaxRate><ComTaxAm>{f["tax"]}</ComTaxAm></IssuItemInformation>
<AdditionalInformation><Remark>{f["remark"]}</Remark></AdditionalInformation></EInvoiceData>
<TaxSupervisionInfo><InvoiceNumber>{f["number"]}</InvoiceNumber><IssueTime>2026-04-17 09:30:00</IssueTime></TaxSupervisionInfo></EInvoice>"""


def invoice_pieces(sides=("购买方信息", "销售方信息"), **changes):
    """(x, y, text) in points, as the tax office prints: upright captions, labels before values."""
    f = INVOICE | changes
    labels = [
        (200, 355, "电子发票（增值税专用发票）"),
        (420, 362, "发票号码："),
        (420, 345, "开票日期："),
    ]
    values = [(466, 362, f["number"]), (466, 345, "2026年04月17日")]
    for x, caption in zip((18, 302), sides, strict=True):
        side = "buyer" if caption[0] == "购" else "seller"
        labels += [(x, 300 - 11 * index, char) for index, char in enumerate(caption)]
        labels += [(x + 18, 292, "名称："), (x + 18, 264, "统一社会信用代码/纳税人识别号：")]
        values += [(x + 46, 292, f[side]), (x + 162, 264, f[f"{side}_id"])]
    places = (20, 130, 200, 250, 310, 390, 450, 530)
    headings = ["项目名称", "规格型号", "单 位", "数 量", "单 价", "金 额", "税率/征收率", "税 额"]
    item = ["*通用设备*减速机", "R57", "台", "36", "2400", f["amount_without_tax"], "13%", f["tax"]]
    labels += [(x, 236, text) for x, text in zip(places, headings, strict=True)]
    values += [(x, 222, text) for x, text in zip(places, item, strict=True)]
    labels += [
        (55, 130, "合"),
        (100, 130, "计"),
        (45, 108, "价税合计（大写）"),
        (410, 108, "（小写）"),
    ]
    labels += [(18, 76, "备"), (18, 58, "注"), (55, 22, "开票人：")]
    values += [(385, 130, f"¥{f['amount_without_tax']}"), (525, 130, f"¥{f['tax']}")]
    values += [(180, 108, f["total_in_words"]), (448, 108, f"¥{f['total']}"), (36, 88, f["remark"])]
    return labels + values


def invoice_pdf(**changes):
    def draw(canvas):
        canvas.setFont(render.FONT, 9)
        canvas.grid([13, 32, 297, 316, 582], [250, 312])
        canvas.grid([13, 582], [40, 100, 124, 250])
        for x, y, text in invoice_pieces(**changes):
            canvas.drawString(x, y, text)

    return render.drawn(draw, size=(595, 397))
