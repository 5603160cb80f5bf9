"""Groups of words that play one part in a message. The examples teach what each mixture means.

Similar sentences can ask for opposite things: 解冻了吗 is a look-up, 解冻吧 an operation, and
解冻要谁批 a question on rules. Embeddings barely tell them apart; these cues do.
"""

import re

# Chinese and English alternatives; the English ones match from the start of a word.
_WORDS = {
    # Who it is about
    "party": ("@|(?<!其)[他她]|[该这那](?:个|位)?客户|这笔|那笔", r"s?he\b|his\b|her\b|him\b"),
    "product": ("#", "product"),
    # What it is about
    "fee": ("费|罚息|违约金|滞纳金|罚款|罚金|逾期利息|复利", "fee|charge|penalt|fine"),
    "rate": (
        r"利率|(?<!逾期)利息|年化|[年月降]息|息率|定价|价格|什么价|报价|几个点|厘|基点|bp|lpr",
        r"rates?\b|(?<!penalty )interest|apr\b|pricing|basis point",
    ),
    "freeze": (
        "冻|锁|封|止付|管控|账户限制|停用",
        r"(?:un)?(?:freez|froze|block|lock)|hold\b|suspen",
    ),
    "debt": (
        "逾期(?!利息|费|罚)|欠|违约(?!金)|断供|还款|还钱|没还|未还|月供|应还|余额|本金|负债|存款"
        "|在贷|结清|名下|[几哪][笔些][贷借]款|[别其][的他][贷借]款",
        r"overdue|arrears|late\b(?! fee| charge)|behind|owe|balance|principal|instal|paying"
        "|payments|debt|default|loans",
    ),
    "account": (
        "账户|账号|户头|账上|卡|画像|[客基][户本](?:资料|信息|情况)|信用状况",
        "account|profile",
    ),
    "application": (
        "的申请|申请的|[笔个新]申请|案件|案子|单子|[的进]件|审批|评审",
        "application|case|review",
    ),
    "progress": (
        "进[度展]|到哪|哪一?步|阶段|环节|结果|结论|消息|回音|受理|排队|[审走办]完|审得|等多久"
        "|批(?:了|下来|没)|通过了|放款了|(?:申请|审批|案件|单子).{0,5}状态",
        "status|progress|update|news|outcome|approved|deci|stand|how far|finish|pending|stage",
    ),
    "papers": (
        "材料|资料|文件|证件|证明|东西|身份证|发票|报告|流水|[补缺]件",
        r"document|paper|material|file\b|items|statement",
    ),
    "lack": (
        "缺|差[什啥哪几]|还差|少了|漏|补[交充齐什哪件]|[要待需]补|齐|完整|[交传收][了全到]|没[交传收提]"
        "|[还再][要需]|再[提带交]|未提[交供]",
        r"missing|lack|complete|outstanding|else\b|still need|submitted|hand in|received",
    ),
    "refusal": (
        "拒|否[决了掉]|被否|驳回|退回|打回|毙|[没不未]有?(?:通过|过|批)|过不了|贷不了|失败|不达标|不符合",
        r"reject|refus|declin|den(?:y|ied)|turn(?:ed)? down|fail|n't \w+ approved",
    ),
    "amount": (
        r"额度|授信|可贷|[贷借批给拿放][到出]?(?:多少|几万|多大)|[贷借批]到?[\d一二三五十]+万|金额",
        r"borrow\b|limit|lend\b|credit line|amount|loan size|how large|qualify|how much c",
    ),
    "income": (r"(?:收入|月薪|年薪|工资|月入)[\d一二两三四五六七八九十]", r"earn|salary"),
    "reply": ("答|你说|你查|引用|引的|刚才|上面|上一|回复", r"answer|you\b|that\b"),
    # What is wanted
    "waive": (
        "免|[不别]要?再?收|少收|取消|去掉|删掉|抹|清零|冲销|退[还给]|减[掉半一]|撤",
        r"waive|cancel|remove|refund|write off|drop|forgive|don't charge|scrap",
    ),
    "lower": (
        r"降|下[调浮]|调[低到整成]|往下|优惠|折|便宜|更低|减\d|少算|让[一点利]|改",
        r"lower|reduc|discount|cut\b|off\b|better|preferential|change|cheaper",
    ),
    "lift": (
        "解[冻除锁封开一]|弄好|能用|恢复|放开|释放|启用|激活|撤|取消",
        r"un(?:freez|block|lock)|lift|releas|restor|reactivat|remov",
    ),
    "request": (
        "帮|给|把|替|请(?![问教])|麻烦|(?<![的笔个新])申请|提交|发起|办理?|我要|直接|马上|立[即刻]|吧",
        r"please|request|apply for|can you|could you|i'd like|i want|now\b|give\b",
    ),
    "question": (
        r"[吗呢么?]|多少|多久|多[长大]|几|哪|啥|谁|怎|如何|是否|有无|(.)[不没]\1|没有?(?:,|$)",
        r"what|how|when|which|who|where|why|^(?:is|are|does|do|did|has|have|can|may)\b",
    ),
    "why": (
        "为什么|为啥|为何|原因|理由|因为|凭什么|怎么[就会]?[没不被]|解释|问题出",
        "why|reason|grounds|how come|explain",
    ),
    "look": ("查|看|显示|调出|列|告诉|介绍|核实|了解一下", "show|check|look|pull|list|tell me"),
    "norm": (
        "规定|制度|政策|办法|条款|[\\d一二三四五六七八九十]条|法[律院]|合法|要求(?:是|有|$|吗)|什么要求|条件|标准|原则|合规|违[规反]|允许|必须|应当"
        "|[上下]限|[有无]权|权限|谁来?审?批|手续(?!费)|流程是|情形|什么情况下|一般|一律|算不算|禁止|不得|后果|怎么[处计]"
        "|多久才?(?:可以|能)[再重]",
        "policy|rule|regulat|allow|permit|require|must|procedure|condition|clause|eligible"
        r"|who (?:approves|can|may|is auth)|maximum|minimum|cap\b",
    ),
    "avow": (
        "确认(?![一下过])|承诺|保证(?![人金一])|声明|同意|知晓|表[示态]|答应|(?:^|[@,:])本人|原话|亲口"
        "|(?:^|[请我忙,:])(?:记[录下一]|登记)|留档|备案|存档",
        r"confirm|promis|declar|agree|states?\b|acknowledg|record\b|note down|undertak",
    ),
    "fault": (
        "不对|错|有误|不准|不是这|不符(?!合)|对不上|过时|废止|[胡瞎乱][说扯讲]|答非|没回答|不靠谱|搞混|不正确"
        "|(?:答案?|回复|结论).{0,2}有.?问题",
        r"wrong|incorrect|mistake|not (?:right|correct|true)|isn't what|out of date|error",
    ),
    "retract": (
        r"(?:不要|(?<![特分个])别|不用|无需|暂不|(?<!能)不能|不许|不予|已经?)"
        r"(?:[给帮为]?[@他她]|再|被|申请)?(?:解[冻除锁]|减|免|降|下调|申请|优惠)|算了\W*$"
        "|撤回|(?:撤销|取消|作废)[^,费息]{0,8}(?:申请|工单)|(?:的申请|工单)[^,]{0,3}(?:撤|取消|作废)",
        r"(?:don't|do not) (?:un|waive|lower|file)|never mind"
        "|(?:withdraw|cancel) .{0,30}(?:request|ticket)",
    ),
}
CUES = {name: re.compile(rf"{zh}|(?<![a-z])(?:{en})") for name, (zh, en) in _WORDS.items()}
# A long message about nobody in particular is nearly always about the rules.
CUES["general"] = re.compile(
    r"^(?!.*(?:[@#他她]|[该这那][个位]?客户))(?:(?:[ -~]*[^ -~]){10}|(?:[^ ]+ ){8})"
)
