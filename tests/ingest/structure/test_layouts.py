import re
from pathlib import Path

import pytest

from support.documents import path_of
from yiju.ingest.blocks import Block, Reading
from yiju.ingest.structure.parser import parse
from yiju.retrieval.outline import Region

LAYOUTS = dict(
    layout.strip().split("\n", 1)
    for layout in Path(__file__).with_name("layouts.txt").read_text("utf-8").split("\n== ")[1:]
)


def block(line):
    look, text = re.fullmatch(r"(?:\{(\w+)\} )?(.*)", line).groups("")

    def number(prefix):
        found = re.search(prefix + r"(\d+)", look)
        return int(found[1]) if found else None

    return Block(
        text,
        regions=(Region(0, len(text), 1, None, 0.95),) if "S" in look else (),
        level=number("H"),
        size=number("^") or 11,
        lead=number("R") or 0,
        bold="B" in look,
        centred="C" in look,
        italic="I" in look,
    )


@pytest.mark.parametrize("name", LAYOUTS)
def test_lines_stand_under_their_paths(name):
    rows = [line.partition(" =>") for line in LAYOUTS[name].splitlines()]
    blocks = [block(line) for line, _, _ in rows]
    document = parse(Reading(blocks), "")
    found, wanted, start = [], [], 0
    for each, (_, marked, path) in zip(blocks, rows, strict=True):
        if marked:
            wanted.append((each.text, path.strip()))
            found += [(each.text, path_of(c)) for c in document.chunks if c.start <= start < c.end]
        start += len(each.text) + 1
    assert found == wanted


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["{H1} 中华人民共和国民法典", "{H1} 合同编"], "中华人民共和国民法典 合同编"),
        (
            [
                "{30BC} 云岫银行文件",
                "云岫银发〔2025〕3号",
                "{20C} 云岫银行关于调整",
                "{20C} 贷款期限的通知",
            ],
            "云岫银行关于调整贷款期限的通知",
        ),
        (["个人贷款管理办法", "（征求意见稿）"], "个人贷款管理办法（征求意见稿）"),
        (["附件", "押品管理办法", "（2024年1月1日公布）"], "押品管理办法"),
        (
            ["{26B} 中华人民共和国国家标准", "GB/T 1-2020", "代替GB/T 1-2009", "{24C} 押 品 编 码"],
            "押品编码",
        ),
        (
            ["{26} Final Report", "{16} Guidelines on loan origination"],
            "Guidelines on loan origination",
        ),
        ([], "the file's name"),
    ],
)
def test_title(lines, title):
    body = ["第一条 " + "本办法适用于本行办理的各类个人贷款业务。" * 4]
    assert parse(Reading([block(line) for line in lines + body]), "the file's name").title == title
