"""All that the assistant says in its own words."""

from decimal import Decimal

from .understanding import Task

# Chinese, then English.
PHRASES = {
    "ask_intent": (
        "请问您想做什么？我可以解答规定，查询账户、申请进度、缺少的材料、拒绝原因、额度和利率，"
        "或者为费用减免、利率优惠、解冻创建工单。",
        "What would you like to do? I can answer questions on the rules; look up an account, an "
        "application's status, missing materials, a refusal, a limit or a rate; or file a ticket "
        "for a fee waiver, a rate discount or unfreezing.",
    ),
    "ask_customer": (
        "请问是哪位客户？请提供一个客户号或案件号。",
        "Which customer? Please give one customer or case number.",
    ),
    "ask_product": ("请问是哪个产品或哪位客户？", "Which product, or which customer?"),
    "ask_either": (
        "请问是哪位客户？请提供客户号或案件号，或者产品和月收入。",
        "Which customer? Give a customer or case number, or a product and a monthly income.",
    ),
    "unknown": ("没有查到{who}的记录。", "No record of {who} was found."),
    "failed": ("暂时无法办理：{reason}", "That cannot be done now: {reason}"),
    "feedback": (
        "已记录您的反馈（{id}），等待人工核查。",
        "Your feedback is recorded as {id}, for a person to check.",
    ),
    "nothing_to_fault": (
        "这段对话中还没有可以反馈的回答。",
        "There is no reply in this conversation yet.",
    ),
    "confirmed": ("已按原话记录{who}的确认：“{text}”", "Kept word for word for {who}: “{text}”"),
    "confirmation": ("{day}的确认：“{text}”", "Confirmed on {day}: “{text}”"),
    # Tickets
    "fee_waiver": ("费用减免", "fee waiver"),
    "rate_discount": ("利率优惠", "rate discount"),
    "unfreeze": ("解冻", "unfreezing"),
    "filed": (
        "已为{who}创建{operation}工单{id}，须由另一人审批。此操作尚未执行。",
        "Ticket {id} ({operation}) is filed for {who}. Another person must approve it; "
        "nothing has been carried out.",
    ),
    "filed_before": (
        "{who}已有{operation}工单{id}（{status}），没有重复创建。如需更改内容，请先撤回该工单。",
        "{who} already has ticket {id} ({operation}, {status}), so no other was filed. "
        "To change the request, withdraw that ticket first.",
    ),
    "pending": ("待审批", "pending"),
    "approved": ("已批准", "approved"),
    "refused": ("已驳回", "refused"),
    "withdrawn": ("已撤回", "withdrawn"),
    "clause": ("依据{citation}：“{text}”", "Under {citation}: “{text}”"),
    "no_clause": (
        "没有找到适用的条款，请审批人核实依据。",
        "No governing clause was found; the approver must check the grounds.",
    ),
    # Accounts
    "source_down": (
        "账户数据源不可用（{code}），没有查询到{who}的情况；这不表示没有记录。",
        "The account source is unavailable ({code}), so {who} was not looked up. "
        "That does not mean there is no record.",
    ),
    "account": ("{who}的账户状态：{status}。", "Account {who} has the status {status}."),
    "deposits": ("存款余额{amount}元。", "Deposits: CNY {amount}."),
    "no_loans": ("没有未结清的贷款。", "No open loans."),
    "loan": ("{product}：余额{amount}元", "{product}: balance CNY {amount}"),
    "payment": ("，月供{amount}元", ", CNY {amount} a month"),
    "overdue": ("，已逾期{days}天", ", {days} days overdue"),
    "overdue_amount": ("，逾期金额{amount}元", ", CNY {amount} in arrears"),
    "current": ("，没有逾期", ", not overdue"),
    "stop": ("。", "."),
    "invented": ("（虚构的演示数据）", "(invented demo data)"),
    "substitute": (
        "（{preferred}不可用，数据来自{source}）",
        "(from {source}; {preferred} is down)",
    ),
    # Cases
    "no_case": ("没有查到{who}的贷款申请。", "No application of {who} was found."),
    "case": (
        "{who}的申请{id}（{product}）：{status}。",
        "Application {id} of {who} ({product}): {status}.",
    ),
    "in_progress": ("正在审查", "under review"),
    "awaiting_materials": ("等待补充材料", "waiting for materials"),
    "awaiting_decision": ("等待人工决定", "waiting for a person's decision"),
    "handed_over": ("已转人工处理", "handed over to a person"),
    "decided_approve": ("已由审批人批准", "approved by a person"),
    "decided_reject": ("已由审批人拒绝", "refused by a person"),
    "advice": (
        "系统{advice}，仅供审批人参考。",
        "The machine's advice is {advice}; a person decides.",
    ),
    "approve": ("建议通过", "to approve"),
    "reject": ("建议拒绝", "to refuse"),
    "manual_review": ("建议人工复核", "manual review"),
    "complete": ("必备材料已齐全。", "No required material is missing."),
    "not_refused": ("这笔申请没有被拒绝。", "It has not been refused."),
    "reason": ("审批人的理由：{reason}", "The reviewer's reason: {reason}"),
    # Limits and rates
    "limit": (
        "{product}的参考额度为{low}元至{high}元（按月收入{income}元、已有负债{debt}元测算）。",
        "The indicative limit for {product} is CNY {low} to {high} "
        "(on a monthly income of CNY {income} and debts of CNY {debt}).",
    ),
    "limit_caveat": (
        "这只是测算区间，不是承诺，以人工审批结果为准。",
        "This is an estimated range, not a promise; a person decides.",
    ),
    "unchecked_income": (
        "收入未经核实，也未扣除已有负债。",
        "The income is unverified, and existing debts are not deducted.",
    ),
    "no_limit": ("这笔申请没有测算额度。", "No limit was calculated for it."),
    "limit_needs": (
        "告诉我产品和月收入，可以估算一个区间。",
        "Give a product and a monthly income for an estimate.",
    ),
    "loan_rate": (
        "{who}现有{product}的年利率为{rate}。",
        "{who} now pays {rate} a year on {product}.",
    ),
    "rate": (
        "{product}的参考年利率为{rate}{grade}",
        "The indicative rate for {product} is {rate} a year{grade}",
    ),
    "grade": ("（信用等级{grade}级）", " (grade {grade})"),
    "by_grade": ("（按信用等级确定）", ", by credit grade"),
    "rate_caveat": ("，以合同为准。", "; the contract decides."),
    "no_rate": (
        "没有查到{who}的利率。告诉我产品名称，可以查产品利率。",
        "No rate was found for {who}. Name a product for its rates.",
    ),
}


class Wording:
    def __init__(self, english: bool) -> None:
        self.english = english

    def __call__(self, phrase: str, /, **values: object) -> str:
        shown = {
            k: f"{v:,.2f}".removesuffix(".00") for k, v in values.items() if type(v) is Decimal
        }
        return PHRASES[phrase][self.english].format(**(values | shown))

    def question(self, task: Task) -> str:
        """What to ask back."""
        either = task.intent == "limit" and task.lacks == "customer"
        return self("ask_either" if either else f"ask_{task.lacks}")
