"""Check digits of resident ID numbers and unified social credit codes."""

import datetime as dt
import re

from stdnum.cn import ric, uscc

from .facts import Check, Fact


def birth_date(number: str) -> dt.date | None:
    try:
        return dt.date.fromisoformat(ric.compact(number)[6:14])
    except ValueError:
        return None


def valid_id(number: str) -> bool:
    """The region is not looked up: a card keeps its number when its county is abolished."""
    number = ric.compact(number)
    shaped = re.fullmatch(r"[0-9]{17}[0-9X]", number) and birth_date(number)
    return bool(shaped) and number[-1] == ric.calc_check_digit(number)


def valid_uscc(code: str) -> bool:
    return bool(uscc.is_valid(code))


def check_code(name: str, code: Fact[str]) -> Check:
    """Either kind of number. On a scan, a failure is more likely ours than the document's."""
    if code.value is None or code.source is None:
        return Check(name=name, status="unverified", detail=f"No number: {code.unknown}")
    if "*" in code.value or len(code.value) in (15, 20):
        detail = "The number is masked, or of an older kind that has no check digit."
        return Check(name=name, status="unverified", detail=detail)
    if valid_uscc(code.value) or valid_id(code.value):
        return Check(name=name, status="passed", detail="The check digit is right.")
    if code.source.confidence < 1:
        detail = "The check digit does not fit the number as scanned. Compare it with the original."
        return Check(name=name, status="unverified", detail=detail)
    return Check(name=name, status="failed", detail="The check digit does not fit the number.")
