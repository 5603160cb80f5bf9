from datetime import date

import pytest

from support.rules import rule
from yiju.ingest.identity import identify
from yiju.ingest.read import outline
from yiju.retrieval.settings import Settings


def read(text, name="a.md"):
    return identify(outline(name, text.encode(), Settings.load()), name)


@pytest.mark.parametrize(
    ("head", "last", "start", "end"),
    [
        ("", "本办法自二〇二四年七月一日起施行。", date(2024, 7, 1), None),
        ("", "本办法自２０２４年７月１日起执行，有效期两年。", date(2024, 7, 1), date(2026, 7, 1)),
        (
            "",
            "本办法自2024年7月1日起施行。有效期至2025年6月30日。",
            date(2024, 7, 1),
            date(2025, 7, 1),
        ),
        ("", "本办法有效期至2025-12-31。", None, date(2026, 1, 1)),
        ("2020年3月2日 公布", "本办法自公布之日起施行。", date(2020, 3, 2), None),
        ("2020年3月2日 公布", "本办法自公布之日起30日后施行。", date(2020, 4, 1), None),
        ("生效日期：2021/5/6", "本办法由总行解释。", date(2021, 5, 6), None),
        (
            "1995年5月10日 通过\n\n2015年8月29日 第二次修正",
            "本法自1995年7月1日起施行。",
            date(2015, 8, 29),
            None,
        ),
        (
            "",
            "This Policy takes effect on 1 March 2025 and expires on 28 February 2026.",
            date(2025, 3, 1),
            date(2026, 3, 1),
        ),
        ("", "本办法执行期限为2025年3月1日至2025年12月31日。", date(2025, 3, 1), date(2026, 1, 1)),
        (
            "",
            "本办法从2025年3月1日开始实行，至2025年3月9日止。",
            date(2025, 3, 1),
            date(2025, 3, 10),
        ),
        ("", "本办法自2025年3月1日起施行，依本办法核定的额度有效期三年。", date(2025, 3, 1), None),
        ("（2022年3月1日印发，已于2025年1月1日废止）", "无。", date(2022, 3, 1), date(2025, 1, 1)),
        (
            "Effective Date: 25/03/2025\n\nNext review date: 1 March 2026",
            "",
            date(2025, 3, 25),
            None,
        ),
        (
            "",
            "This Policy applies from 1 May 2025 until 9 May 2025.",
            date(2025, 5, 1),
            date(2025, 5, 10),
        ),
        ("", "授信额度有效期三年。2020年1月1日以前的贷款不适用。", None, None),
        ("", "《商业银行法》自2015年10月1日起施行，各行应当遵守。", None, None),
    ],
)
def test_dates(head, last, start, end):
    found = read(rule(head=head, last=last))
    assert (found.effective, found.expires) == (start, end)


@pytest.mark.parametrize(
    ("last", "titles"),
    [
        ("本办法自2024年7月1日起施行，《旧办法》（某银发〔2010〕2号）同时废止。", ["旧办法"]),
        (
            "本办法自印发之日起执行。原《甲办法》、《关于执行〈乙办法〉的通知》同时废止。",
            ["甲办法", "关于执行〈乙办法〉的通知"],
        ),
        ("自本办法施行之日起，《旧办法》停止执行。", ["旧办法"]),
        ("根据《公司法》，现废止《旧办法》。", ["旧办法"]),
        (
            "本办法施行后，下列文件同时废止：\n\n（一）《甲办法》；\n\n（二）《乙办法》。",
            ["甲办法", "乙办法"],
        ),
        (
            "This Policy supersedes the Retail Lending Policy (YX-2020-01).",
            ["Retail Lending Policy"],
        ),
        ("《新办法》第五十二条规定：“本办法自2024年7月1日起施行，《旧办法》同时废止。”", []),
        ("《新办法》第五十二条规定：本办法自2024年7月1日起施行，《旧办法》同时废止。", []),
        ("《新办法》第五十二条原文：\n\n本办法自2024年7月1日起施行，《旧办法》同时废止。", []),
        ("《新办法》自2024年7月1日起施行，《旧办法》同时废止。", []),
        ("《旧办法》已于2024年废止。", []),
        ("《旧办法》第八条同时废止。", []),
        ("《甲办法》继续有效，《乙办法》同时废止。", ["乙办法"]),
        ("本办法自2024年7月1日起施行，取代《旧办法》。", ["旧办法"]),
        ("本办法自2024年7月1日起施行，《旧办法》不再适用。", ["旧办法"]),
        (
            "现废止以下制度，详见附件。\n\n附件\n\n废止制度目录\n\n1.《甲办法》\n\n2.《乙办法》",
            ["甲办法", "乙办法"],
        ),
        (
            "It applies to all. The Retail Policy dated 1 June 2022 is hereby revoked.",
            ["Retail Policy"],
        ),
        ("《旧办法》对小微企业不再适用。", []),
        ("《旧办法》待新系统上线后另行废止。", []),
        ("《旧办法》除第三章外同时废止。", []),
        ("如《旧办法》废止，本办法相应调整。", []),
        ("《旧办法》废止了吗？", []),
        ("《旧办法》没有废止。", []),
        ("《旧办法》与本办法不一致的，同时废止。", []),
    ],
)
def test_only_a_documents_own_whole_repeals_count(last, titles):
    assert [named.title for named in read(rule(last=last)).repeals] == titles


@pytest.mark.parametrize(
    ("title", "head", "issuer"),
    [
        ("云岫银行上海分行授信办法", "", "云岫银行上海分行"),
        ("云岫银行授信办法", "发文机构：云岫银行深圳分行", "云岫银行深圳分行"),
        (
            "商业银行互联网贷款办法",
            "2020年7月12日 中国银行保险监督管理委员会令2020年第9号公布",
            "中国银行保险监督管理委员会",
        ),
        ("中华人民共和国商业银行法", "", ""),
        ("青禾农商行授信办法", "", "青禾农商行"),
        ("授信办法（苏州分行）", "", "苏州分行"),
        ("授信办法", "发布机构： | 青禾银行", "青禾银行"),
        ("关于审理银行卡纠纷的规定", "根据《某通知》（银发〔2020〕1号），制定本规定。", ""),
    ],
)
def test_issuer(title, head, issuer):
    assert read(rule(title, head=head)).issuer == issuer


def test_draft_by_title_or_file_name():
    assert read(rule("个人贷款管理办法（征求意见稿）")).draft
    assert read(rule(), "办法-征求意见稿.md").draft
    assert not read(rule(last="修订草案应当公开征求意见。")).draft
    for title in ("授信办法（报批稿）", "关于征求《授信办法》意见的通知", "Lending Policy - DRAFT"):
        assert read(rule(title)).draft
    assert not read(rule("Bank Draft Policy")).draft


def test_a_repeal_takes_its_own_day():
    last = "本办法自2025年3月1日起施行，《旧办法》于2025年6月30日废止。"
    assert [named.effective for named in read(rule(last=last)).repeals] == [date(2025, 6, 30)]
    notice = "关于废止《旧办法》的通知\n\n现决定自2025年6月1日起废止《旧办法》。\n\n2025年5月20日"
    assert [named.effective for named in read(notice).repeals] == [date(2025, 6, 1)]


def test_commentary_repeals_nothing():
    assert not read(rule("新规解读", last="《旧办法》同时废止。")).repeals


def test_a_text_marked_as_repealed_is_out_of_force():
    assert read(rule(), "【已废止】办法.md").expires <= date.today()
    assert read(rule(), "已废止制度目录.md").expires is None


@pytest.mark.parametrize(
    ("last", "articles"),
    [
        ("《甲办法》第五条、第六条同时废止。", [("第五条", "第六条")]),
        ("《甲办法》第八条中的“20万元”变更为“30万元”。", [("第八条",)]),
        ("暂停执行《甲办法》第十条。", [("第十条",)]),
    ],
)
def test_amended_articles(last, articles):
    assert [named.articles for named in read(rule(last=last)).amends] == articles


def test_a_title_in_a_cover_table_or_a_layout_table():
    cover = "| 制度名称 | 押品细则 |\n|---|---|\n| 版本号 | V2 |\n\n第一条 规范押品。"
    assert read(cover).title == "押品细则"
    page = (
        "<html><table><tr><td><a href=/>首页</a></td></tr>"
        "<tr><td><h2>装修贷款办法</h2>发布时间：2025-02-10</td></tr>"
        "<tr><td>第一条 规范业务。<br>第二条 本办法自发布之日起施行。</td></tr></table></html>"
    )
    found = read(page, "a.html")
    assert (found.title, found.effective) == ("装修贷款办法", date(2025, 2, 10))
