"""What a document says of its own force: when it starts and ends, what it repeals or amends."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property

from dateutil.relativedelta import relativedelta

from ..retrieval.dates import DATE, find_dates
from ..retrieval.documents import Repeal
from ..retrieval.numerals import parse_number
from ..retrieval.titles import ARTICLE, is_notice, title_key

NUMBER = (
    r"[\u4e00-\u9fff][\u4e00-\u9fff ]{1,50}令\s?[（(]?"
    r"(?:[〔\[［【]?\d{4}[〕\]］】年]\s?)?第\s?[\d一二三四五六七八九十百]+\s?号"
    r"|[\u4e00-\u9fffA-Za-z]{1,14}\s?[〔\[［【(（﹝]\s?\d{4}\s?[〕\]］】)）﹞]\s?第?\s?\d+\s?号"
)
_THIS = (
    r"本(?:实施|暂行|管理|操作|产品)?"
    r"(?:法|办法|辦法|条例|规定|規定|细则|通知|指引|规则|规程|制度|政策|解释|批复|决定|意见|公告|说明书|手册|方案|标准|规范|文件?)"
    r"|(?i:\b(?:this|these) (?:[a-z]+ ){0,2}?"
    r"(?:policy|guidelines?|rules|regulations?|notice|circular|act|manual|standard|version|procedures?))"
)
_STARTS = r"(?:正式|开始)?(?:施行|实施|實施|实行|执行|生效|试行)"
_STARTS_EN = (
    r"(?i:(?:takes? effect|(?:comes?|enters?) into (?:force|effect|operation)"
    r"|effective|appl(?:y|ies))"
    r"(?: (?:on|from|as of|as from|with effect from))?(?: the)?)"
)
_TERM = "(?:有效|试行|执行|施行|实施|适用)(?:期[限间]?|时间)"
_COUNT = r"([\d一二两三四五六七八九十]{1,3})\s?(年|个月|日|天)"
_EDITS = (
    "改为|修订为|调整为|变更为|更正为|删去|删除|增加|暂停(?:执行|适用)"
    "|(?:新增|增补)(?:.[款项条]|第|[如以]下)"
)
_KEYWORD = re.compile(
    "施行|实施|實施|实行|执行|生效|试行|废止|廢止|废除|失效|作废|有效期|适用期|不再适用|取代|替代"
    f"|{_EDITS}"
    "|(?i:effect|force|operation|appl[yi]|expire|valid|repeal|supersede|replace|revoke|rescind|withdrawn|amend)"
)
_SENTENCE = re.compile(r"(?:[^。\n.]|(?<=No)\.|\.(?=\S))+")
_QUOTED = re.compile(r"“[^“”]{12,2000}”|「[^「」]{12,2000}」|\"[^\"\n]{60,2000}\"")
_CITING = re.compile(
    r"(?:规定|指出|明确|载明|提到|写道|原文|摘录|摘要|要求|如下|(?i:states|says|provides|reads))\s?[:：，,]"
)
_NAMED = re.compile(
    r"《(?P<title>(?:[^《》]|《[^《》]{1,100}》){2,200})》\s?(?:[（(](?P<aside>(?:[^（）()]|[（(]\d{4}[)）]){1,120})[)）])?"
)
_GROUNDS = re.compile(r"(?:根据|依据|按照|依照|参照|遵照|(?<!暂停)(?:适用|执行)|贯彻|落实)\s?$")
_ENDS = re.compile(
    r"(?:废止|廢止|废除|(?:停止|不再|终止)(?:执行|施行)|作废|失效)(?!的|后|前|之|时)"
    r"|(?:(?<=[》）)])|(?<=同时))不再适用$|(?:取代|替代)原?(?=《|　)"
)
_NOT_ENDED = re.compile(
    r"已|拟|未|不予|暂不|不(?:废止|失效)|是否|建议|如果|若|不一致|抵触|冲突|不符"
    r"|(?:^|[，,\s])如(?!下)|一旦|另行|[不非]能?(?:取代|替代)|除[^，,]{0,20}[章节条款][^，,]{0,6}外"
    r"|待(?![遇])|部分(?:条款|内容)?(?:废止|失效)|没有|[吗？?]|将[会被要]?(?:废止|失效)"
)
_KEPT = re.compile(r"(?:继续|仍然?|依然|保持)(?:有效|执行|适用|施行)|保留")
_CHANGES = re.compile(rf"{_EDITS}|废止|停止执行|不再执行")
_OWN_LABEL = re.compile(rf"^\s*{ARTICLE.pattern}\s(?!.{{0,6}}(?:{_CHANGES.pattern})(?!《))")
# These tell of rules, and make none.
_COMMENTARY = re.compile(
    r"(?:解读|问答|答记者问|常见问题(?:解答)?|(?:起草|修订)说明|培训(?:材料|纪要)?|讲义|课件|faqs?)$"
)
_ANNEXED_LIST = re.compile(
    r"^[^\n《。拟]{0,30}(?:废止|失效)(?![^\n]*(?:条款|保留|有效))[^\n《。]{0,20}(?:目录|清单)\n"
    r"(?:序号[^\n]*\n)?((?:[^\n《]{0,12}《[^\n]*\n?)+)",
    re.MULTILINE,
)
_ENDS_EN = re.compile(
    r"(?:supersedes|replaces|repeals|revokes|^Supersedes ?[:|])"
    r"(?: and \w+)? (?:the )?(?P<a>[^,;]{4,150})"
    r"|(?:^ ?|[,;] (?:and )?)(?:[Tt]he )?"
    r"(?P<b>[A-Z“\"][^,;]{4,150}?) is (?:hereby )?"
    r"(?:repealed|superseded|revoked|rescinded|withdrawn)"
)
_LONGEST = 3000  # no sentence of these kinds is longer


class Statements:
    def __init__(self, title: str, text: str) -> None:
        self._title, self._text = title, text
        # Blanked, not cut, so that offsets hold.
        unquoted = _QUOTED.sub(lambda found: "　" * (len(found[0]) - 1) + "。", text)
        self._all = [
            (found.start(), found[0])
            for found in _SENTENCE.finditer(unquoted)
            if len(found[0]) < _LONGEST and _KEYWORD.search(found[0])
        ]
        if _COMMENTARY.search(title_key(title)):
            self._all = []
        self._own = [
            (at, sentence) for at, sentence in self._all if not self._reports(at, sentence)
        ]

    def start(self, issued: date | None) -> date | None:
        """The last such statement counts: an instrument closes with it."""
        for _, sentence in reversed(self._own):
            stated = re.search(
                rf"(?:{_THIS})[^《；;]{{0,30}}?[自从于]\s?({DATE})\s?起?[^，,《]{{0,24}}?{_STARTS}"
                rf"|(?:{_THIS})的?{_TERM}[为：:]?自?\s?({DATE})\s?起?[至到]"
                rf"|(?:^\W*|[条、] ?)自\s?({DATE})\s?起{_STARTS}"
                rf"|(?:{_THIS})[^,;]{{0,30}}?{_STARTS_EN} ({DATE})",
                sentence,
            )
            if stated:
                return _date(stated[0])
            later = re.search(
                rf"(?:{_THIS})自(?:发布|公布|印发)之日起?满?{_COUNT}后{_STARTS}", sentence
            )
            if later and issued:
                return issued + _period(*later.groups())
        return None

    def expiry(self, start: date | None) -> date | None:
        """The first day on which it no longer holds."""
        for at, sentence in reversed(self._own):
            # "本办法自…起施行。有效期五年。" leaves the subject to the sentence before.
            bare = re.match(_TERM, sentence.lstrip())
            about = self._text[max(at - 60, 0) : at] + "，" + sentence if bare else sentence
            # Not "依本办法核定的额度有效期…": between it and its term stands only its start.
            own = (
                rf"(?:{_THIS})(?:的|[自从于][^《，,]{{0,40}}?(?:{_STARTS}|[，,])[。，,]{{0,2}})?\s?"
            )
            if last := re.search(
                rf"{own}(?:{_TERM}[为：:]?自?(?:\s?{DATE}\s?起?)?(?:截止|截至|至|到)+"
                rf"|(?:执行|施行|试行)至|(?<=[，,])至)\s?({DATE})"
                rf"|(?:{_THIS})[^;]{{0,60}}?"
                rf"(?i:expires? (?:on|after)|(?:valid|in force|in effect|from {DATE}) "
                rf"(?:until|through|to)) ({DATE})",
                about,
            ):
                day = _date(last[1] or last[2])
                return day and day + timedelta(days=1)
            if first := re.search(rf"{own}[自于]?\s?({DATE})\s?起?(?:自动)?(?:失效|废止)", about):
                return _date(first[1])
            if (length := re.search(rf"{own}有效期限?为?\s?{_COUNT}(?!\d)", about)) and start:
                return start + _period(*length.groups())
        return None

    def repeals(self) -> list[Repeal]:
        """A title or heading may name, with no date, what the text repeals from a later day."""
        found = list(dict.fromkeys(self._repeals()))
        dated = {repeal.title for repeal in found if repeal.effective} - {""}
        return [repeal for repeal in found if repeal.effective or repeal.title not in dated]

    def _repeals(self) -> Iterator[Repeal]:
        for at, sentence in self._own:
            for part in re.split("[；;]", sentence):
                if (verb := _ENDS.search(part)) and not _NOT_ENDED.search(_NAMED.sub("", part)):
                    yield from self._repealed(part, verb, at + len(sentence))
            if re.search(rf"{_THIS}|hereby|^Supersedes", sentence):
                for found in _ENDS_EN.finditer(sentence):
                    named = re.split(
                        r" (?:with effect|from|dated|issued|on \d)", found["a"] or found["b"]
                    )[0]
                    title, _, number = named.partition("(")
                    if not re.fullmatch(r"(?i:none|n/a|not applicable)", title.strip()):
                        yield Repeal(title=title.strip(' "“”'), number=number.strip(") "))

    def amendments(self) -> Iterator[Repeal]:
        """A notice may name the document once, then go through its articles."""
        for at, sentence in self._all:
            sentence = _OWN_LABEL.sub(lambda label: "　" * len(label[0]), sentence)
            if not (_CHANGES.search(sentence) and (article := ARTICLE.search(sentence))):
                continue
            since = max(at - 20_000, 0) if is_notice(self._title) else at
            before = self._text[since : at + article.start()]
            if re.search(r"(?:根据|依据|按照|依照|违反)(?:《[^《》]+》|本..?)?$", before[-120:]):
                continue
            named = [n for n in _NAMED.finditer(before) if not _is_grounds(before, n)]
            if named and not re.search(rf"(?:{_THIS})$", before[-12:]):
                articles = tuple(found[0] for found in ARTICLE.finditer(sentence))
                yield _repeal(named[-1]).model_copy(
                    update={"articles": articles, "at": at + article.start()}
                )

    def _repealed(self, part: str, verb: re.Match[str], end: int) -> Iterator[Repeal]:
        bare = _NAMED.sub(lambda found: "　" * len(found[0]), part)
        verb = _ENDS.search(bare) or verb
        days = re.findall(rf"[自于]\s?({DATE})", bare[: verb.start()])
        effective = _date(days[-1]) if days else None
        # "《新办法》自…起施行，《旧办法》同时废止" names the new text first.
        since = max(
            (
                found.end()
                for found in re.finditer(_STARTS, bare[: verb.start() - 1] if verb.start() else "")
            ),
            default=0,
        )
        if re.search("下列|以下|如下", bare) or bare.rstrip().endswith(("：", ":")):
            items = re.match(
                r"。?(?:\s*[（(]?[\d一二三四五六七八九十]+[)）.、．|]\s?[^\n《]{0,20}《[^\n]*)*",
                self._text[end : end + 20_000],
            )
            part += items[0] if items else ""
        if re.search("[见如]附件|附件所列|附后", bare) and (listed := self._annexed):
            part += "\n" + listed
        named = list(_NAMED.finditer(part, since))
        for found in named:
            partly = re.match(r"第|中|的(?!通知)|附件|有关|相关", part[found.end() :])
            kept = _KEPT.search(re.split("[，,\n]", bare[found.end() :])[0])
            if not (partly or kept or _is_grounds(part, found)):
                yield _repeal(found).model_copy(update={"effective": effective})
        if not named and not ARTICLE.search(part, max(since, 12)):
            rest = re.sub(r"同时|即行|一并|予以|相应|自.*起", "", part[since : verb.start()])
            number = re.search(NUMBER, rest.replace("原", "，"))
            title = re.search(r"原([\u4e00-\u9fff]{4,40})", rest)
            if number or title:
                yield Repeal(
                    title=title[1] if title and not number else "",
                    number=number[0] if number else "",
                    effective=effective,
                )

    @cached_property
    def _annexed(self) -> str:
        """The lines under a heading such as 废止制度目录."""
        return "\n".join(_ANNEXED_LIST.findall(self._text))

    def _reports(self, at: int, sentence: str) -> bool:
        """Whether the sentence tells of another document's words, not this one's own."""
        line = self._text.rfind("\n", max(at - 300, 0), at) + 1 or max(at - 300, 0)
        before = self._text[max(line - 120, 0) : line].rstrip().rpartition("\n")[2]
        lead = (before if before.endswith(("：", ":")) else "") + self._text[line:at] + sentence
        citing = _CITING.search(lead)
        if citing and any(self._is_other(n) for n in _NAMED.finditer(lead, 0, citing.start())):
            return not re.search(r"决定|现将|现就|通知如下", lead[: citing.end()])
        if citing and citing[0].isascii() and not re.search(_THIS, lead[: citing.start()]):
            return True
        starts = re.search(
            rf"(?<!停止)(?<!不再){_STARTS}[，,后]", _NAMED.sub(lambda n: "　" * len(n[0]), sentence)
        )
        subject = sentence[: starts.start()] if starts else ""
        other = (
            re.search("(?:该|新|上述)(?:办法|规定|细则|通知|条例)", subject)
            and "转发" in self._title
        )
        return not re.search(_THIS, subject) and bool(
            other or any(map(self._is_other, _NAMED.finditer(subject)))
        )

    def _is_other(self, named: re.Match[str]) -> bool:
        return title_key(named["title"]) not in title_key(self._title)


def _is_grounds(text: str, named: re.Match[str]) -> bool:
    return bool(_GROUNDS.search(text[max(named.start() - 4, 0) : named.start()]))


def _repeal(named: re.Match[str]) -> Repeal:
    number = re.search(NUMBER, named["aside"] or "")
    return Repeal(title=named["title"], number=number[0] if number else "")


def _date(text: str) -> date | None:
    return next((day for day, _, _ in find_dates(text)), None)


def _period(count: str, unit: str) -> relativedelta:
    number = int(parse_number(count))
    return relativedelta(
        years=number * (unit == "年"),
        months=number * (unit == "个月"),
        days=number * (unit in "日天"),
    )
