from email.message import EmailMessage

import pytest

from support.documents import holding, path_of, read
from yiju.retrieval.errors import Unreadable

NOTICE = "<p><b>一、补贴标准</b></p><p>每月补贴<span>200</span>\n元。逐月\n发放。</p><p>二、本通知即日施行。<br>原通知废止。</p>"
PORTAL = f"""<!DOCTYPE html><html><head><title>关于住房补贴的通知_某市政府</title>
<style>.print-copy {{ display: none }} @media print {{ .text {{ display: none }} }}</style></head>
<body style="visibility: hidden"><div id="top"><a href="/">首页</a><a href="/a">政务</a><a href="/b">服务</a></div>
<div class="wrap"><div class="left"><a href="/c">上一篇：别的通知</a></div>
<div class="right"><h1>关于住房补贴的通知</h1><div class="text">{NOTICE}</div>
<div style="DISPLAY:none">{NOTICE}</div><div class="print-copy">{NOTICE}</div></div></div>
<div class="site-footer">版权所有，不得转载。</div><script>var a = "第一条 脚本。"</script></body></html>"""
TEXT = "关于住房补贴的通知\n一、补贴标准\n每月补贴200 元。逐月发放。\n二、本通知即日施行。\n原通知废止。"


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_menus_and_hidden_copies_are_not_text(encoding):
    document = read("a.html", PORTAL.encode(encoding))
    assert (document.title, document.text) == ("关于住房补贴的通知", TEXT)
    assert [path_of(chunk) for chunk in document.chunks] == ["一、", "二、"]


def test_a_single_file_web_archive():
    message = EmailMessage()
    message.add_related(PORTAL, subtype="html")
    assert read("a.mht", message.as_bytes()).text == TEXT


def test_a_short_section_beside_a_long_one_is_kept():
    page = f"<div><a href='/'>首页</a></div><div><div>{'<p>正文句子。</p>' * 30}</div><div><p>第九条 依照<a href='/x'>细则</a>执行，即日施行。</p></div></div>"
    assert path_of(holding(read("a.html", page), "即日施行")) == "第九条"


def test_a_page_laid_out_as_a_table():
    articles = "".join(f"<p>第{n}条 内容{n}。</p>" for n in "一二三四")
    document = read("a.htm", f"<table><tr><td>栏目</td><td>{articles}</td></tr></table>")
    assert path_of(holding(document, "内容三")) == "第三条"


def test_merged_cells_and_list_numbers():
    table = "<table><tr><th rowspan=2>评级<th colspan=2>限额<tr><th>一年<th>三年<tr><td rowspan=2>AA<td>30<td>20<tr><td>10<td>5<sup>1</sup></table>"
    document = read(
        "a.html",
        f"<ol start=3><li><p>限额如下。</p>{table}<li>另行审批。<ol type=a><li>分行。</ol></ol>",
    )
    assert document.text.split("\n") == [
        "3. 限额如下。",
        "评级 | 限额",
        "评级 | 一年 | 三年",
        "AA | 30 | 20",
        "AA | 10 | 5¹",
        "4. 另行审批。",
        "a. 分行。",
    ]


def test_unclosed_tags_are_read_and_endless_nesting_is_refused():
    assert (
        len(
            read(
                "a.html", "<body>" + "".join(f"<font>第{n}条 内容。<br>" for n in range(1, 1500))
            ).chunks
        )
        == 1499
    )
    with pytest.raises(Unreadable, match="too deeply"):
        read("a.html", "<div>" * 100_000)
