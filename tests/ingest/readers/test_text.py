import textwrap

import pytest

from support.documents import holding, path_of, read

RULES = (
    "个人贷款管理办法\n第一章 总则\n第一条 贷款期限不得超过五年。\n第二条 借款人应当年满十八周岁。"
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n\u3000\u3000"])
def test_text_as_people_save_it(encoding, newline):
    assert read("A.TXT", RULES.replace("\n", newline).encode(encoding)) == read("a.txt", RULES)


def test_lines_wrapped_at_a_fixed_width_are_joined():
    articles = [
        f"第{n}条 " + "贷款人应当依照本办法第六条的规定审查借款人的收入和负债" * 3 + "。"
        for n in "一二三"
    ]
    wrapped = "\n".join(text[at : at + 30] for text in articles for at in range(0, len(text), 30))
    assert [chunk.text for chunk in read("a.txt", wrapped).chunks] == articles


def test_wrapped_english_is_joined():
    clause = (
        "1.1 "
        + "The Borrower shall repay the Loan to the Bank on the Final Maturity Date " * 5
        + "in full."
    )
    assert read("a.md", textwrap.fill(clause, 72)).text == clause


def test_articles_run_together_are_parted():
    document = read("a.txt", "第一条 期限为五年。第二条 依照第一条执行。　　第三条　即日施行。")
    assert [path_of(chunk) for chunk in document.chunks] == ["第一条", "第二条", "第三条"]


def test_markdown_markup_is_not_text():
    source = """---
title: 押品管理办法
---
<!-- 内部
备注 -->
总则
----
**第一条** 依照[细则](a/b.md)，抵押率为~~70%~~**60%**，期限&lt;3年。
> - **第二条** 见下表\\*：

<table><tr><td>类别</td><td>比例</td></tr><tr><td>住宅</td><td>60%</td></tr></table>
"""
    document = read("a.md", source)
    assert document.title == "押品管理办法"
    assert holding(document, "第一条").text == "第一条 依照细则，抵押率为60%，期限<3年。"
    second = holding(document, "住宅")
    assert (path_of(second), second.text) == (
        "总则 > 第二条",
        "第二条 见下表*：\n类别 | 比例\n住宅 | 60%",
    )
