import io
from datetime import date

import pytest
from pypdf import PdfWriter

from support import render
from support.rules import caps, put, rule
from yiju.api import KnowledgeBase
from yiju.retrieval.errors import Conflict, NotFound
from yiju.retrieval.models.roles import Embedder
from yiju.retrieval.outline import Heading
from yiju.retrieval.store.entries import Edit, Overrides

NEW = "本办法自2025年7月1日起施行。"
REPEAL = "本办法自2025年7月1日起施行，《个人贷款暂行办法》同时废止。"
BEFORE, AFTER = date(2025, 6, 30), date(2025, 7, 1)


def counts(report):
    return report.added, report.updated, report.unchanged, len(report.failed)


def test_a_bad_file_does_not_stop_the_rest_and_unchanged_ones_are_skipped(base, tmp_path):
    folder = tmp_path / "drive"
    folder.mkdir()
    (folder / "a.pdf").write_bytes(b"%PDF-1.4 cut short")
    (folder / "b.md").write_text(rule())
    (folder / "c.txt").write_bytes(b"")
    (folder / "d.txt").write_bytes(rule("汽车贷款办法").encode("gbk"))
    assert counts(base.ingest(folder)) == (2, 0, 0, 2)
    again = base.ingest(folder)
    assert counts(again) == (0, 0, 2, 2)
    assert [failure.source for failure in again.failed] == ["a.pdf", "c.txt"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rule("个人贷款暂行办法"), rule(cap="60%", last=REPEAL)),
        (rule(), rule(cap="60%", last=NEW)),
        (rule("青禾银行个人贷款暂行办法"), rule("青禾银行个人贷款办法", "60%", last=REPEAL)),
        (rule("青禾银行贷款办法"), rule("青禾银行股份有限公司贷款办法", "60%", last=NEW)),
        (
            rule(head="银监发〔2022〕1号"),
            rule("个人贷款管理办法（2025年修订）", "60%", "金规〔2025〕3号", NEW),
        ),
    ],
)
def test_one_version_holds_on_each_day_in_any_order_of_ingest(base, tmp_path, old, new, order):
    for name, text in [("old.md", old), ("new.md", new)][::order]:
        put(base, tmp_path, name, text)
    assert [caps(base, day) for day in (date(2022, 12, 31), BEFORE, AFTER)] == [
        [],
        ["70%"],
        ["60%"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "doubted"),
    [
        (
            rule(head="云岫银沪发〔2022〕1号"),
            rule(cap="60%", head="云岫银深发〔2025〕1号", last=NEW),
            False,
        ),
        (
            rule("个人贷款暂行办法", head="银监发〔2022〕1号"),
            rule(cap="60%", head="云岫银发〔2025〕1号", last=REPEAL),
            True,
        ),
        (rule("个人贷款暂行办法", head="银监发〔2022〕1号"), rule(cap="60%", last=REPEAL), True),
        (rule("关于调整抵押率的通知"), rule("关于调整抵押率的通知", "60%", last=NEW), False),
        (rule(last="本办法由总行解释。"), rule(cap="60%", last=NEW), True),
    ],
)
def test_namesakes_and_other_issuers_retire_nothing(base, tmp_path, old, new, doubted):
    put(base, tmp_path, "a/办法.md", old)
    assert bool(put(base, tmp_path, "b/办法.md", new).doubts) == doubted
    assert caps(base) == ["60%", "70%"]


def test_a_draft_or_another_collection_retires_nothing(base, tmp_path):
    put(base, tmp_path, "old.md", rule("个人贷款暂行办法"))
    put(base, tmp_path, "draft.md", rule("个人贷款管理办法（征求意见稿）", "60%", last=REPEAL))
    put(base, tmp_path, "other.md", rule(cap="50%", last=REPEAL), into="product")
    assert (caps(base), caps(base, collection="product")) == (["70%"], ["50%"])


def test_an_edit_embeds_one_clause_and_old_citations_still_resolve(base, tmp_path, monkeypatch):
    first = put(base, tmp_path, "a.md", rule())
    cited = next(hit for hit in base.library.shelf("policy").clauses(first) if "70%" in hit.text)
    embedded, passages = [], Embedder.passages
    monkeypatch.setattr(
        Embedder, "passages", lambda self, texts: embedded.extend(texts) or passages(self, texts)
    )
    put(base, tmp_path, "a.md", rule(cap="65%"))
    assert len(embedded) == 1
    assert caps(base) == caps(base, date(2024, 1, 1)) == ["65%"]
    assert base.resolve(cited.ref).text == cited.text
    put(base, tmp_path, "a.md", rule())
    assert (caps(base), len(embedded)) == (["70%"], 1)


def test_a_file_overwritten_by_a_new_edition_or_another_document_loses_nothing(base, tmp_path):
    put(base, tmp_path, "a.md", rule(), tags={"branch": "上海"})
    assert put(base, tmp_path, "a.md", rule(cap="60%", last=NEW)).tags == {"branch": "上海"}
    assert (caps(base, BEFORE), caps(base, AFTER)) == (["70%"], ["60%"])
    assert put(base, tmp_path, "a.md", rule("汽车贷款办法", "80%")).notes
    assert caps(base) == ["60%", "80%"]


def test_sidecar_flags_and_corrections_survive_a_reingest(base, tmp_path):
    (tmp_path / "a.md.toml").write_text(
        'effective = "2024年3月1日"\n[tags]\nbranch = "上海"\nline = "零售"'
    )
    first = put(base, tmp_path, "a.md", rule(), number="甲〔2024〕1号")
    assert (first.effective, first.tags) == (date(2024, 3, 1), {"branch": "上海", "line": "零售"})
    edit = Edit(
        original="第二条 住宅抵押率不得超过70%。",
        text="第二条 住宅抵押率不得超过7成。",
        path=(Heading("第二条"),),
    )
    base.correct("policy", first.id, Overrides(tags={"branch": "深圳"}, edits=(edit,)))
    assert base.ingest(tmp_path / "a.md").unchanged == 1
    (tmp_path / "a.md.toml").write_text('effective = 2024-03-01\n[tags]\nbranch = "上海"')
    last = put(base, tmp_path, "a.md", rule().replace("真实完整", "真实"))
    assert (last.number, last.tags, caps(base)) == ("甲〔2024〕1号", {"branch": "深圳"}, ["7成"])
    for hit in base.library.shelf("policy").clauses(last):
        assert base.resolve(hit.ref).text == hit.text


def test_a_version_is_corrected_only_once(base, tmp_path):
    first = put(base, tmp_path, "a.md", rule())
    base.correct("policy", first.id, Overrides(tags={"a": "1"}))
    with pytest.raises(Conflict):
        base.correct("policy", first.id, Overrides(tags={"a": "2"}))
    assert caps(base) == ["70%"]


def test_a_bad_sidecar_fails_its_file(base, tmp_path):
    (tmp_path / "a.md").write_text(rule())
    (tmp_path / "a.md.toml").write_text('effective = "01/02/2024"')
    assert "day first or month first" in base.ingest(tmp_path / "a.md").failed[0].reason


def test_retire_reinstate_and_delete(base, tmp_path, home):
    old = put(base, tmp_path, "old.md", rule())
    new = put(base, tmp_path, "new.md", rule(cap="61.5%", last=NEW))
    assert base.reinstate("policy", old.id).until is None
    assert caps(base) == ["61.5%", "70%"]
    base.retire("policy", old.id, date(2026, 1, 1))
    assert (caps(base), caps(base, AFTER)) == (["61.5%"], ["61.5%", "70%"])
    ref = base.library.shelf("policy").clauses(new)[0].ref
    base.delete("policy", new.id)
    assert caps(base) == []
    with pytest.raises(NotFound, match="was deleted on"):
        base.resolve(ref)
    assert not [
        file for file in home.rglob("*") if file.is_file() and b"61.5%" in file.read_bytes()
    ]


def test_an_amended_article_carries_its_notice_from_the_day_it_holds(bank):
    shelf = bank.library.shelf("policy")
    document = bank.library.find("贷后管理与逾期处置办法.md")
    amended = [hit for hit in shelf.clauses(document) if hit.amendments]
    assert [hit.path[-1].label for hit in amended] == ["第六条"]
    assert "15日" in amended[0].amendments[0].text
    assert not any(hit.amendments for hit in shelf.clauses(document, date(2025, 9, 30)))


def test_cases_are_masked_in_everything_searchable(base, tmp_path, home):
    text = "# 王建国申请案\n\n借款人王建国，身份证号110101199003074518，手机138 0013 8000，卡号6222021234567890123。其配偶李梅同意担保，王建国申请50万元。"
    document = put(base, tmp_path, "cases/王建国.md", text, into="case")
    shown = str([document, base.library.shelf("case").outline(document)])
    assert not [
        secret for secret in ("建国", "李梅", "19900307", "0013", "62220212") if secret in shown
    ]
    assert "申请50万元" in shown


def test_a_page_left_unread_is_read_once_there_is_an_ocr_model(base, tmp_path):
    render.needs_ocr()
    pages = [
        render.pdf([f"第{n}条 借款人应当按照合同约定的用途使用贷款，不得挪作他用。"])
        for n in "一二"
    ]
    merged = PdfWriter()
    for data in (*pages, render.scan(render.pdf(["第三条 住宅抵押率不得超过70%。"]))):
        merged.append(io.BytesIO(data))
    merged.write(tmp_path / "a.pdf")
    with KnowledgeBase.open(ocr_models=tmp_path / "none") as without:
        assert [counts(without.ingest(tmp_path / "a.pdf")) for _ in "12"] == [
            (1, 0, 0, 0),
            (0, 0, 1, 0),
        ]
    assert (counts(base.ingest(tmp_path / "a.pdf")), caps(base)) == ((0, 1, 0, 0), ["70%"])
