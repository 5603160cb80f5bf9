"""A ruling in words, in the language of the claim."""

from .findings import Finding

_REASONS = {
    "quoted": ("与{source}一致", "Agrees with {source}"),
    "paraphrase": ("{source}支持该陈述", "{source} supports this"),
    "quantity": (
        "条款为{stated}，陈述为{claimed}",
        "The clause says {stated}; the claim says {claimed}",
    ),
    "beyond_limit": (
        "条款要求{stated}，{claimed}不在其内",
        "The clause requires {stated}, and {claimed} is outside that",
    ),
    "within_limit": (
        "条款要求{stated}，{claimed}在其范围内",
        "The clause requires {stated}, and {claimed} is within that",
    ),
    "boundary": (
        "条款的条件是{stated}，{claimed}不满足该条件",
        "The clause applies at {stated}, which {claimed} does not meet",
    ),
    "no_figure": (
        "最接近的条款没有“{claimed}”这一数字",
        "The nearest clause has no such figure as {claimed}",
    ),
    "base": (
        "条款以{stated}为基数，陈述以{claimed}为基数",
        "The clause measures against {stated}; the claim, {claimed}",
    ),
    "start": (
        "条款自{stated}起算，陈述自{claimed}起算",
        "The clause counts from {stated}; the claim, from {claimed}",
    ),
    "other_limb": (
        "对“{claimed}”另有规定：“{stated}”",
        'For "{claimed}" the clause says: "{stated}"',
    ),
    "negation": (
        "条款为“{stated}”，陈述与之相反",
        'The clause says "{stated}"; the claim reverses it',
    ),
    "reversed": (
        "条款为“{stated}”，陈述改变了其中的肯定或否定",
        'The clause says "{stated}"; the claim changes a negation',
    ),
    "modality": (
        "条款为“{stated}”，陈述为“{claimed}”，强制程度不同",
        'The clause says "{stated}"; "{claimed}" binds differently',
    ),
    "exception": ("条款另有例外：“{stated}”", 'The clause makes an exception: "{stated}"'),
    "no_exception": (
        "条款没有“{claimed}”这一例外",
        'The clause makes no such exception as "{claimed}"',
    ),
    "condition": ("陈述略去了条款的条件：“{stated}”", 'The claim drops a condition: "{stated}"'),
    "condition_denied": (
        "条款的条件是“{stated}”，陈述的情形与之相反",
        'The clause applies when "{stated}"; the claim has the opposite case',
    ),
    "other_cases": (
        "条款列有多种情形，仅排除其中一种不足以得出结论",
        "The clause lists several cases, and ruling out one does not settle it",
    ),
    "party": (
        "条款中是{stated}，陈述中是{claimed}",
        "The clause names {stated}; the claim, {claimed}",
    ),
    "scope": ("条款针对{stated}，陈述针对{claimed}", "The clause is for {stated}, not {claimed}"),
    "term": (
        "条款为{stated}，陈述为{claimed}",
        "The clause says {stated}; the claim says {claimed}",
    ),
    "meaning": ("陈述与{source}的意思相反", "The claim conflicts with {source}"),
    "unproven": (
        "{source}与此相关，但不足以支持该陈述",
        "{source} is related, but does not say this",
    ),
    "uncovered": ("{source}没有提到“{claimed}”", '{source} does not mention "{claimed}"'),
    "no_clause": ("没有找到可作依据的条款", "No clause was found to ground this"),
    "no_fact": ("没有可作依据的事实", "No fact grounds this"),
    "case_only": (
        "只有案例{stated}有类似内容，案例不能作为规则依据",
        "Only the case {stated} says the like, and a case is no ground for a rule",
    ),
    "superseded": (
        "该说法出自已失效的{stated}",
        "This comes from {stated}, which is no longer in force",
    ),
    "amended": ("{claimed}已被{stated}修改", "{claimed} has been amended by {stated}"),
    "wrong_article": (
        "该内容出自{source}，不是{claimed}",
        "{source} says this; {claimed} does not",
    ),
    "no_article": ("所引的{claimed}不存在", "The cited {claimed} does not exist"),
    "no_document": ("所引的{claimed}不在可用的依据中", "The cited {claimed} is not at hand"),
    "conflict": (
        "现行条款不一致：{source}与{stated}",
        "Clauses in force differ: {source} and {stated}",
    ),
    "doubtful_ocr": (
        "{source}中的数字来自置信度较低的文字识别，请核对原件",
        "The figure in {source} was read by OCR with low confidence; check the original",
    ),
    "too_long": ("该句过长，请拆分后再核验", "This sentence is too long to check; split it"),
}
_FACTS = ("与申请材料对照：", "Against the applicant's file: ")
_PASSAGES = ("仅与所给文本对照：", "Against the given text only: ")


def reason(findings: list[Finding], source: str, english: bool, basis: str) -> str:
    said = [
        _REASONS[finding.code][english].format(
            source=source, stated=finding.stated, claimed=finding.claimed
        )
        for finding in findings
    ]
    text = (". " if english else "；").join(said)
    if basis == "facts":
        text = text.replace("条款", "材料").replace("The clause", "The file")
    return {"facts": _FACTS, "passages": _PASSAGES}.get(basis, ("", ""))[english] + text
