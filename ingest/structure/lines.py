"""A block as the heading parser sees it: its label, its shape and its look."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ..blocks import Block
from .labels import Label, parse_label

HAN = re.compile(r"[\u4e00-\u9fff]")
CLOSING = tuple("。；：！？.;:!?”」)）")

_SEPARATORS = " \t\u3000\xa0\u2002\u2003.:：、．—–"
LETTER = re.compile(r"[^\W\d_]")
_DANGLING = re.compile(r"\b(?:and|or|of|the|to|a|in|for|by|with|that)$")
_NEXT_CLAUSE = r"第[〇零一二三四五六七八九十百千]{1,8}[章节節条條][ \u3000]"
_RUN_TOGETHER = re.compile(rf"(?<=[。；])(?:\u3000\u3000|\s{{0,4}}(?={_NEXT_CLAUSE}))")


@dataclass(slots=True, eq=False)
class Line:
    index: int
    block: Block
    label: Label | None  # cleared once the number is known to be no heading's
    rest: str  # after the label
    titled: bool  # `rest` reads as a name, and not as a sentence
    stands_out: bool  # from the body text, by size, weight or slant
    larger: bool
    barred: bool  # a table row, a note or a contents line
    unnumbered: bool = False  # a heading with no label
    caption: bool = False  # names the article on the next line
    top: bool = False  # names a whole part of the file, and closes everything before it
    parent_of_decimals: bool = False  # "3." before 3.1
    groups_articles: bool = False  # "一、" used as a chapter

    @property
    def text(self) -> str:
        return self.block.text

    @property
    def look(self) -> tuple[int, bool, bool, bool]:
        """Greater for a more prominent line."""
        block = self.block
        return (
            round(block.size or 0),
            self.rest.isupper() and not HAN.search(self.rest),
            block.bold,
            not block.italic,
        )


def read_lines(blocks: list[Block]) -> list[Line]:
    sizes: Counter[float] = Counter()
    bold = italic = total = 0
    for block in blocks:
        if not block.row and not block.note:
            length = len(block.text)
            sizes[round((block.size or 0) * 2) / 2] += length
            total, bold, italic = (
                total + length,
                bold + length * block.bold,
                italic + length * block.italic,
            )
    body = max(sizes, key=sizes.__getitem__, default=0)

    lines = []
    for index, block in enumerate(blocks):
        barred = bool(block.row or block.note or block.contents)
        label = None if barred or block.part else parse_label(block.text)
        rest = (
            block.text[label.end :].lstrip(_SEPARATORS).removeprefix("- ") if label else block.text
        )
        larger = (block.size or 0) > body * (1.25 if is_scanned(block) else 1.07)
        stands_out = (
            larger or (block.bold and bold < 0.6 * total) or (block.italic and italic < 0.6 * total)
        )
        titled = not barred and is_title(rest, generous=stands_out or block.level is not None)
        lines.append(Line(index, block, label, rest.strip(), titled, stands_out, larger, barred))
    return lines


def is_scanned(block: Block) -> bool:
    return bool(block.regions) and block.regions[0].confidence < 1


def is_sentence(line: Line) -> bool:
    shortest = 6 if HAN.search(line.text) else 25
    return not line.titled and not line.barred and len(line.text) > shortest


def squeezed(text: str) -> str:
    return "".join(text.split())


def tidy(title: str) -> str:
    """Without its brackets, its closing colon, or the spaces of 总　则."""
    title = " ".join(title.split()).rstrip(":：.")
    if title.startswith("【") and title.endswith("】"):
        title = title[1:-1]
    return squeezed(title) if re.fullmatch(r"[^\x00-\x7f](?: [^\x00-\x7f])+", title) else title


def is_chinese(lines: list[Line]) -> bool:
    text = [line for line in lines if not line.barred]
    return 3 * sum(bool(HAN.search(line.text)) for line in text) > len(text)


def is_title(text: str, generous: bool = False) -> bool:
    text = text.strip()
    if len(text) > 200 or not LETTER.search(text) or text.endswith(tuple("，,；;：:、")):
        return False
    if HAN.search(text):
        return len(text) <= (70 if generous else 36) and not re.search("[。；;=＝]", text)
    words = len(text.split())
    if text.endswith("."):
        return text[0].isupper() and (words <= 3 or (generous and words <= 8) or _capitalised(text))
    return (
        words <= (24 if generous else 12) and not text[0].islower() and not _DANGLING.search(text)
    )


def run_in_title(line: Line) -> str:
    """The name that opens a paragraph: 【名称】, bold words, or "Governing Law." """
    rest = line.rest
    if bracketed := re.match(r"[【〔]([^】〕]{1,30})[】〕]|（([^），。]{2,16})）\s", rest):
        return bracketed[1] or bracketed[2]
    start = len(line.text.rstrip()) - len(rest)
    lead = line.text[start : max(line.block.lead, start)].strip(_SEPARATORS + "。")
    if is_title(lead):
        return lead
    opening = re.match(r"([A-Z][^.:]{2,70})[.:] +[A-Z(“\"]", rest)
    return opening[1] if opening and (_capitalised(opening[1]) or opening[1].count(" ") < 3) else ""


def _capitalised(text: str) -> bool:
    words = text.split()
    return len(words) <= 10 and all(word[0].isupper() for word in words if len(word) > 4)


def separate(blocks: list[Block]) -> list[Block]:
    """Part the articles that a copy from a web page ran together in one paragraph."""
    parted = []
    for block in blocks:
        quoting = "：“" in block.text
        whole = block.row or block.regions or block.level or quoting
        pieces = [block.text] if whole else _RUN_TOGETHER.split(block.text)
        if len(pieces) == 1:
            parted.append(block)
        else:
            parted.append(replace(block, text=pieces[0], lead=min(block.lead, len(pieces[0]))))
            parted += [Block(piece.strip(), size=block.size) for piece in pieces[1:]]
    return [block for block in parted if block.text.strip()]
