"""What banks and payers write in memos. The patterns are for the matched copy of a text."""

import re

from ..facts import Reason

SALARY = re.compile(
    r"工资|薪[资金酬水]|[发月年底]薪|代发薪|奖金|年终奖|绩效|提成|津贴|加班费|劳务|养老金|退休金|[餐房车]补"
    r"|salary|payroll|wages?\b|bonus|pension|commission"
)
TRADE = re.compile(
    r"货款|租金|房租|[铺店]租|营业款|销售|回款|工程款|合同款|项目款|进度款|材料款|设备款|[尾定订][款金]"
    r"|(?:服务|咨询|顾问|加工|设计|代理|中介|维修|课时|租赁|运输?|稿)费|佣金|稿酬|结算款|收单"
    r"|收[款钱]码|[维扫]码收|经营收|承兑|托收|\brent|invoice|\binv\b|\bsales\b|settlement|\bfees?\b"
)
# How it was paid: a sign of earnings only where nothing else is said.
CHANNEL = re.compile(r"代发|商[户家]")
REFUND = re.compile(
    r"退[款货回汇还费票税保押单订]|冲[正账销回退]|抹账|错账|差错调|撤销|撤单|红冲|返[还现]|溢缴"
    r"|refund|revers(?:al|ed)|\breturn(?:ed)?\b|chargeback|cashback"
)
FAILED = re.compile(
    r"关闭|失败|撤销|取消|等待|未付|待确认|退[款回还]|冲正|fail|cancel|declin|refund|revers"
)
PURCHASE = re.compile(
    r"消费|快捷|商户|缴[费税]|[水电话]费|还[款贷]|按揭|\bpos\b|purchase|card payment"
)
REPAYMENT = re.compile(
    r"还款|还贷|[归偿]还|还借|按揭|月供|[房车个网]贷|贷款|扣贷|还[本息]|收[贷息]|借呗|微粒贷|网商贷|金条"
    r"|\bloan|mortgage|instal?lment|repayment"
)
CARD_BILL = re.compile(r"信用卡|贷记卡|花呗|白条|credit card")
LENDER = re.compile(
    r"消费金融|消金|小额贷款|小贷|汽车金融|融资租赁|金融租赁|信托|保理|典当|微众银行|新网银行|贷款|放款"
    r"|借呗|微粒贷|网商贷|金条|度小满|分期乐|借条|\b(?:lending|loans?|consumer finance|finance)\b"
)
WALLET = re.compile(r"支付宝|财付通|微信|alipay|tenpay|wechat")
PAID_IN = r"工资|代发|[存转汇]入|转存|收入|利息$|结息|退款|放款|赎回|来账|salary|deposit|refund"
PAID_OUT = (
    r"消费|支[取出付]|[转汇]出|转支|取[款现]|还款|缴|扣|购买|申购|往账|purchase|withdraw|payment"
)

# These settle what a receipt is, whatever else its memo says. The first that fits applies.
DECISIVE: list[tuple[Reason, str, str]] = [
    (
        "loan_proceeds",
        "borrowed money",
        r"放款|贷款?(?:发放|支用|提款|转存|入账|到账)|发放贷款|放贷|(?<!还)借款(?!人?(?:归还|还款))"
        r"|[暂拆]借|借[入支给你钱]|预[借支]|贴现|现金分期|(?:工资|薪[资金]?)贷(?![记方])|(?:信用|贷记)卡(?:取现|转出|套现)|借呗|微粒贷|网商贷|金条借"
        r"|disburs|drawdown|loan (?:proceeds|advance|from)|(?:cash|salary) advance|borrow",
    ),
    ("refund_or_reversal", "a refund, or a payment that came back", REFUND.pattern),
    (
        "wealth_redemption",
        "savings or an investment paid back",
        r"赎回|(?:理财|存款|存单|定期|产品|国债|整取)到期|理财(?:转入|转出|入账|本金|返本|还本)"
        r"|定转活|定期(?:转|支取|销户)|银证|证转银|证券转|银期|三方存管|余额宝|余利宝|零钱通"
        r"|(?:薪金|工资|天天|活期|日日|零钱)[宝煲盈+]|(?:工资|薪金)理财|朝朝[宝盈]|逆回购|兑付|本息|redemption|redeem|matur",
    ),
    (
        "own_account_transfer",
        "from the holder's own account",
        r"同名|同户|本人(?:账户|他行|转|名下|卡)|自转|[户卡]内|一户通|归集|销户转|内部[调划]"
        r"|(?:零钱|余额|支付宝|微信|财付通)提现"
        r"|own account|between accounts|from savings|internal transfer|self transfer",
    ),
    (
        "provident_fund_withdrawal",
        "housing fund money",
        r"(?<![扣含除])公积金(?!补贴|贷)|provident|\b[mc]pf\b",
    ),
    (
        "reimbursement",
        "expenses paid back",
        r"报销|报账|差旅|[代垫]垫?[付款]款|垫付|代垫|备用金|reimburs|\bexpenses?\b",
    ),
    (
        "shareholder_funds",
        "an owner's money, not revenue",
        r"股东|[投增注出]资款|[增注验]资|法人转|资本金|注册资[本金]|实[收缴]资本|股[本权]|入股"
        r"|shareholder|capital (?:injection|contribution)",
    ),
    ("one_off_receipt", "a prize", r"中奖|彩票|lottery"),
    (
        "cash_deposit",
        "cash of unknown origin",
        r"现金(?!管理|宝|奖|红利|分红)|现存|\b卡存|存现|缴现"
        r"|(?:atm|crs|cdm|自助|柜[面台]|无[卡折])机?[ -]?存[款入]?"
        r"|cash (?:deposit|in|paid)|(?:atm|cdm|counter|branch) deposit|^cash$|\batmd\b",
    ),
]  # fmt: skip

# These give way to a word of pay or trade: 理财顾问费 and 贷款部绩效 are earned.
SUGGESTIVE: list[tuple[Reason, str, str]] = [
    (
        "loan_proceeds",
        "borrowed money",
        r"贷款|个贷|网贷|融资|\w\w贷(?![记方])|(?<!还)借(?![记方])|周转|垫资|过桥"
        r"|\bloan\b|overdraft",
    ),
    ("refund_or_reversal", "money lent that came back", r"还[款钱你借]|[归偿]还|repay"),
    ("refund_or_reversal", "a refund, or a payment that came back", r"退(?![休役伍])"),
    (
        "wealth_redemption",
        "savings or an investment paid back",
        r"理财|基金(?!会)|定期|通知存款|大额存单|结构性存款|国债|本金|积存金|贵金属|黄金|到期|整存|零存"
        r"|(?:term|time|fixed) deposit|\bfunds? sale|investment|brokerage",
    ),
    ("own_account_transfer", "from the holder's own account", r"本人|自己|(?<!商[户家])提现"),
    ("interest", "interest", r"[利结派付入计季存]息|收益|interest|\bint\b"),
    ("gift", "a gift", r"红包|礼金|压岁|赠[与予送]|彩礼|份子|随礼|生活费|零花|生日|\bgift"),
    (
        "one_off_receipt",
        "neither pay, rent nor sales",
        r"理赔|赔[款付偿]|保险金|补偿[款金]|拆迁|[卖售购][房车]款?|押金|保证金|往来款"
        r"|代[收管]款|分红|股息|红利|(?:政府|财政|稳岗|专项)补[贴助]|群收款|aa收款"
        r"|insurance|\bclaim\b|dividend|\bgrant\b",
    ),
]  # fmt: skip

# And these are of the payer's name, where the memo says nothing.
PAYERS: list[tuple[Reason, str, str]] = [
    ("provident_fund_withdrawal", "paid by a housing fund", r"公积金|住房资金"),
    ("loan_proceeds", "paid by a lender", LENDER.pattern),
    (
        "wealth_redemption",
        "paid by a fund or broker",
        r"基金(?:销售|管理)|证券|期货|理财(?:有限|产品|资金|$)|理财通|余额宝|零钱通|securities",
    ),
    ("interest", "interest", r"利息"),
    ("one_off_receipt", "paid by an insurer", r"保险(?:股份|有限)|人寿|财险|insurance"),
]
