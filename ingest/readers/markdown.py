import re

from ..blocks import Block, Reading, Row


def read_markdown(text: str) -> Reading:
    blocks = []
    for line in re.sub(r"(?s)<!--.*?-->", "", text).splitlines():
        line = line.strip()
        if heading := re.match(r"(#{1,6})\s+(.*)", line):
            blocks.append(Block(heading[2], level=len(heading[1])))
        elif line.startswith("|"):
            if line.strip("|-: "):
                cells = tuple(cell.strip() for cell in line.strip("|").split("|"))
                blocks.append(Block(" | ".join(cells), row=Row(0, cells)))
        elif line:
            blocks.append(Block(line))
    return Reading(blocks)
