"""Masking of personal names and numbers. Text keeps its length, so offsets stay true."""

import re
from collections.abc import Iterable

_GAP = "[ \u3000-]"
_NUMBER = re.compile(
    r"(?<![\d.])(?:"
    r"\d{17}[\dXxＸ]|\d{15,19}"  # ID and card numbers
    rf"|\d{{6}}{_GAP}(?:\d{{8}}|\d{{4}}{_GAP}\d{{4}}){_GAP}\d{{3}}[\dXx]"
    r"|1[3-9]\d\.\d{4}\.\d{4}|\+\d{1,3}(?:[ -]\d{3,6}){2,3}"
    rf"|(?!(?:(?:19|20)\d\d{_GAP}){{3}})(?:\d{{4}}{_GAP}){{3}}\d{{4}}(?:{_GAP}?[\dXx]{{1,3}})?"
    rf"|(?:\+?86{_GAP}?)?[1１][3-9３-９]\d{_GAP}?\d{{4}}{_GAP}?\d{{4}}"  # mobile
    r"|[(（]?0\d{2,3}[-)） ]\d{7,8}"  # landline
    r")(?!\d|\.\d|\s?元)"
)
_EMAIL = re.compile(r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}(?=@[A-Za-z0-9-]+\.[A-Za-z])")

# These begin few ordinary words, so less else is needed to take one for a name.
_PLAIN_SURNAMES = "王李张刘陈杨赵吴徐孙朱郭郑邓冯曹彭潘袁蔡蒋魏吕卢姚沈崔谭廖邹邱薛郝龚邵"
_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|东方|皇甫|慕容|司徒|["
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程"
    "魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾"
    "龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄温季俞章鲁葛伍聂倪庞邢岳齐殷颜梅尚祝牛焦柳"
    "傅萧阎安樊兰耿翟涂左甘童纪舒欧毕单裴霍宁苗盛曲谷成阮靳凌游柴詹关包管鲍蓝祁符卓项屈岑卫"
    "褚晏蒲冉柏邬虞祁戚窦喻苟甄卜滕桂姬缪仇瞿蔺邰邝佟巫郁娄闵荀臧宗米席解刁冷麦池简饶古"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮蕭葉蘇呂盧鍾譚陸賴莊])"
)
_ROLE = (
    "(?:借款人|申请人|客户|担保人|保证人|抵押人|出质人|配偶|妻子|丈夫|父亲|母亲|联系人|持卡人|"
    "法定代表人|法人代表|实际控制人|经营者|股东|户名|姓名|经理|审批人|经办人|调查人|负责人|"
    "还款人|合伙人|其[妻夫父母子女]|儿子|女儿|行长|主任|老板|房东|朋友)"
)
_HAN = "[\u4e00-\u9fff]"
_NAME = rf"{_SURNAME}(?:{_HAN}{{1,2}}|[ \u3000]{{1,2}}{_HAN})(?!{_HAN})"
_LABELLED = re.compile(rf"{_ROLE}(?:姓名)?(?:\s?[:：|]\s?| )({_NAME}(?:、{_NAME}){{0,9}})")
_DOTTED = re.compile(rf"{_ROLE}[:：为是]?\s?({_HAN}{{2,5}}[·•]{_HAN}{{2,3}})")
_SUBJECT = re.compile(
    rf"(?:(?<!{_HAN})|(?<=[与和由]))({_SURNAME}{_HAN}{{1,2}}?)"
    r"(?=向[我本该]行|名下|提供[担保连抵]|夫[妻妇]|[系为是][^，。]{1,8}(?:人|老板|配偶|夫妻)|于\d{4}年)"
)
_AFTER_ROLE = re.compile(rf"{_ROLE}[为是]?\s?(?=({_SURNAME}{_HAN}{{1,2}})({_HAN})?)")
_BEFORE_DETAIL = re.compile(
    rf"({_SURNAME}{_HAN}{{0,2}}?)(?:先生|女士|[，,（(](?:男|女|\d\d周?岁|身份证))"
)
_ENGLISH = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Miss|Dr)\.? "
    r"|\b(?:[Bb]orrower|[Aa]pplicant|[Cc]ustomer|[Gg]uarantor|Name|husband|wife|spouse)[:,]? )"
    r"([A-Z][a-z]+(?: [A-Z][a-z]+){0,2})"
)
# These follow a name far more often than they end one.
_PARTICLES = "的于在因向以与和及为是称已未曾系名现将对把被从自到等持有无不也均"
_NO_NAME = re.compile(
    "某|^.(?:总|经理|行长|主任|先生|女士)$|^(?:周转|张贴|陈述|陈旧|王牌)|[性证率额]$"
)


def mask_numbers(text: str) -> str:
    """Hide ID, card and phone numbers but for their last four characters, and e-mail names."""
    text = _NUMBER.sub(lambda found: "*" * (len(found[0]) - 4) + found[0][-4:], text)
    return _EMAIL.sub(lambda found: "*" * len(found[0]), text) if "@" in text else text


def mask(text: str, names: Iterable[str] = ()) -> str:
    """Hide personal numbers, the names given, and the names that the text itself introduces."""
    return mask_names(mask_numbers(text), {*names, *find_names(text)})


def mask_names(text: str, names: Iterable[str]) -> str:
    hidden = sorted(filter(None, names), key=len, reverse=True)
    if not hidden:
        return text
    pattern = "|".join(map(re.escape, hidden))
    return re.sub(pattern, lambda found: found[0][0] + "*" * (len(found[0]) - 1), text)


def find_names(text: str) -> set[str]:
    import rjieba

    def could_be_name(word: str) -> bool:
        tags = rjieba.tag(word)
        return len(tags) > 1 or tags[0][1].startswith("nr") or tags[0][1] == "x"

    def is_word(word: str) -> bool:
        return len(rjieba.cut(word, False)) == 1

    names = {*_DOTTED.findall(text), *_ENGLISH.findall(text)}
    names.update(name for listed in _LABELLED.findall(text) for name in listed.split("、"))
    names.update(name for name in _SUBJECT.findall(text) if not is_word(name[:2]))
    names.update(name for name in _BEFORE_DETAIL.findall(text) if len(name) > 1)
    for name, following in _AFTER_ROLE.findall(text):
        starts_word = following and is_word(name[-1] + following)
        if len(name) > 2 and (name[-1] in _PARTICLES or starts_word):
            name = name[:-1]
        if name[-1] not in _PARTICLES and could_be_name(name[:2]):
            names.add(name)
    # The tagger also calls some ordinary words names; three characters under a surname rarely are.
    for word, tag in rjieba.tag(text):
        if tag.startswith("nr") and len(word) in (2, 3) and re.match(_SURNAME, word):
            word = word[:2] if word[-1] in _PARTICLES else word
            if len(word) == 3 or (word[0] in _PLAIN_SURNAMES and word[-1] not in _PARTICLES):
                names.add(word)
    return {name for name in names if not _NO_NAME.search(name)}
