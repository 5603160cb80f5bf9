"""The search copy of a text. Quotes stay as they were written; only this copy is normalised."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"  # for character classes

# NFKC maps the Kangxi radicals, but not their supplement, which PDF fonts use as freely.
_RADICALS = (
    "⺁厂⺄乙⺅亻⺆冂⺇几⺈刀⺉刂⺊卜⺌小⺍小⺎兀⺏尣⺐尢⺒巳⺓幺⺔彑⺕彐⺖忄⺗心⺘扌⺙攵⺛旡⺜日⺝月"
    "⺞歹⺠民⺡氵⺢水⺣灬⺤爫⺥爫⺦丬⺧牛⺨犭⺩王⺪疋⺫目⺬示⺭礻⺮竹⺯糹⺰纟⺱网⺲罒⺳网⺴网⺵网⺶羊"
    "⺷羊⺸羊⺹耂⺺聿⺻聿⺼肉⺽臼⺾艹⺿艹⻀艹⻁虎⻂衤⻃西⻄西⻅见⻆角⻇角⻈讠⻉贝⻊足⻋车⻌辶⻍辶⻎辶"
    "⻏阝⻐钅⻑长⻒长⻓长⻔门⻕阜⻖阝⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻞食⻟食⻠饣⻡首⻢马⻣骨⻤鬼⻥鱼⻦鸟"
    "⻧卤⻨麦⻩黄⻪黾⻫齐⻬齐⻭齿⻮齿⻯龙⻰龙⻱龟⻲龟"
)
_QUOTES = "’'‘'"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PAIRS = _RADICALS + _QUOTES
_ALIKE: dict[int, str | None] = {
    **dict(zip(map(ord, _PAIRS[::2]), _PAIRS[1::2], strict=True)),
    **dict.fromkeys(map(ord, _INVISIBLE)),
    # Native libraries take neither NUL nor half a surrogate pair.
    **dict.fromkeys([0, *range(0xD800, 0xE000)], " "),
}


@cache
def _to_simplified() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def unify(text: str) -> str:
    """Make widths, radicals and traditional characters alike. Models read this: case stays."""
    text = unicodedata.normalize("NFKC", text.translate(_ALIKE))
    if text.isascii():
        return text
    return str(_to_simplified().convert(text)).replace("帐", "账")


def fold(text: str) -> str:
    """`unify`, in lower case. The length may change, so offsets do not carry over."""
    return unify(text).casefold()


def is_chinese(text: str) -> bool:
    """Whether there is more Chinese in it than English, counting an English word as a character."""
    return len(re.findall(f"[{HAN}]", text)) >= len(re.findall("[A-Za-z]+", text))
