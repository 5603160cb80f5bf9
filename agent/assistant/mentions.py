"""Who and what a message names."""

import re
from dataclasses import dataclass
from decimal import Decimal

from ...retrieval.errors import InvalidInput
from ...retrieval.masking import find_names, mask_numbers
from ...retrieval.numerals import NUMBER, parse_number
from ...retrieval.text import fold

_START = r"(?<![a-z0-9])(?!(?:cny|rmb|usd|lpr)\d)"
_CODE = re.compile(rf"{_START}[a-z0-9][a-z0-9_-]{{2,63}}")
_MISTYPED = re.compile(
    rf"{_START}(?:[a-z]{{1,4}}-?|(?<!')[b-z] )\d|(?:客户号?|customer )\d{{3}}|(?<![\d.,])0\d\d"
)
_GRADE = re.compile(r"(?<![a-z])([a-e]) ?[级类档]|(?:[评等]级[为是]?|grade) ?([a-e])(?![a-z0-9])")
_INCOME = re.compile(
    rf"(?:[年月]?(?:均?收入|薪|工资)|[年月]入|earn\w*|income|salary)"
    rf"(?:是|为|有|大概|约|:| |of|is|[一每]个?[年月]){{0,4}}"
    rf"(?P<amount>{NUMBER})(?P<thousands>k\b|千)?"
    r"(?P<yearly>.{0,6}(?:a year|per year|annual|/年|每年))?"
)
_OTHERS = re.compile(
    r"(?:所有|全部|每个|每位|其他|其它|别的|另一[个位名]?|下一[个位]|换一?[个位])的?(?:客户|人)"
    r"|[他她]的?(?:老婆|老公|妻子|丈夫|配偶|父|母|儿子|女儿|朋友|担保人|保证人)"
    r"|\b(?:all|every|other|another|next) (?:the )?customer|\b(?:his|her) (?:wife|husband|spouse)"
    r"|[老小][王李张刘陈杨黄赵吴周]|[王李张刘陈杨黄赵吴周](?:总|老板|姐|哥)"
)
# A capitalised word inside a sentence.
_PROPER = re.compile(r"(?<=[a-z] )(?!I\b)[A-Z][a-z]+\b|^[A-Z][a-z]+(?='s\b)(?<!What|That|Here)")


@dataclass(frozen=True)
class Mentions:
    customers: tuple[str, ...]
    cases: tuple[str, ...]
    products: tuple[str, ...]
    grade: str
    income: Decimal | None  # a month
    stranger: bool  # someone is meant, but not by a number that can be looked up
    blanked: str  # folded, with @ for each customer or case and # for each product


class Reader:
    def __init__(
        self, customer: re.Pattern[str], case: re.Pattern[str], products: dict[str, str]
    ) -> None:
        """`products` maps each name and alias to the product."""
        self._customer, self._case = customer, case
        self._products = {fold(alias): name for alias, name in products.items()}
        longest_first = sorted(self._products, key=len, reverse=True)
        self._product = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def read(self, text: str) -> Mentions:
        customers, cases = [], []

        def party(found: re.Match[str]) -> str:
            code = found[0].upper()
            if self._case.fullmatch(code):
                cases.append(code)
            elif self._customer.fullmatch(code):
                customers.append(code)
            else:
                return found[0]
            return "@"

        folded = re.sub("[@#]", " ", fold(text))
        products = [self._products[name] for name in self._product.findall(folded)]
        blanked = _CODE.sub(party, self._product.sub("#", folded)).strip()
        grade = _GRADE.search(blanked)
        return Mentions(
            customers=tuple(dict.fromkeys(customers)),
            cases=tuple(dict.fromkeys(cases)),
            products=tuple(dict.fromkeys(products)),
            grade=(grade[1] or grade[2]).upper() if grade else "",
            income=_monthly_income(blanked),
            stranger=_names_someone(blanked) or bool(_PROPER.search(text)),
            blanked=blanked,
        )


def _monthly_income(text: str) -> Decimal | None:
    if not (found := _INCOME.search(text)):
        return None
    try:
        amount = parse_number(found["amount"]) * (1000 if found["thousands"] else 1)
    except InvalidInput:
        return None
    before = text[: found.start()].removesuffix(" ")
    said = text[found.start() : found.start("amount")]
    yearly = found["yearly"] or "年" in said or before.endswith(("年", "annual", "yearly"))
    if yearly and "月" not in said:
        return (amount / 12).quantize(Decimal("0.01"))
    return amount


def _names_someone(text: str) -> bool:
    import rjieba

    if _MISTYPED.search(text) or _OTHERS.search(text) or mask_numbers(text) != text:
        return True
    # The tagger also calls 周转 and 齐全 names, so a name must stand where a person would.
    tagged = {word for word, tag in rjieba.tag(text) if tag.startswith("nr") and len(word) > 1}
    return any(
        re.search(
            rf"(?:^|[给帮替为把查下看那是户人, ]){name}.|{name}(?:的|先生|女士)|[查下户]{name}",
            text,
        )
        for name in map(re.escape, tagged | find_names(text))
    )
