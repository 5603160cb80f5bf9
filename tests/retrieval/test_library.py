import sqlite3
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.rules import caps, put, rule
from yiju.retrieval.dates import find_dates, parse_date
from yiju.retrieval.decoding import decode
from yiju.retrieval.errors import Forbidden, InvalidInput, NotFound, Unavailable
from yiju.retrieval.masking import mask
from yiju.retrieval.scope import Scope
from yiju.retrieval.settings import Settings


def test_a_scope_bounds_reads_and_writes_and_only_narrows(base, tmp_path):
    put(base, tmp_path, "a.md", rule(), tags={"branch": "上海"})
    hidden = put(base, tmp_path, "b.md", rule("对公办法", "60%"), tags={"branch": "深圳"})
    ref = base.library.shelf("policy").clauses(hidden)[0].ref
    bounded = base.within(Scope(tags={"branch": {"上海"}})).within(Scope())
    assert (caps(bounded), len(bounded.documents())) == (["70%"], 1)
    for attempt in (lambda: bounded.resolve(ref), lambda: bounded.delete("policy", hidden.id)):
        with pytest.raises(NotFound):
            attempt()
    assert bounded.ingest_bytes("c.md", rule("丙办法").encode(), tags={"branch": "深圳"}).failed
    with pytest.raises(Forbidden):
        base.within(Scope(collections={"case"})).ingest_bytes("c.md", b"text")


def test_a_bounded_caller_ends_nothing_outside_its_scope(base, tmp_path):
    put(base, tmp_path, "a.md", rule())
    newer = rule(cap="60%", last="本办法自2025年7月1日起施行，原《个人贷款管理办法》同时废止。")
    base.within(Scope(tags={"line": {"cards"}})).ingest_bytes(
        "b.md", newer.encode(), tags={"line": "cards"}
    )
    assert caps(base) == ["60%", "70%"]


def test_a_home_from_a_newer_release_is_refused(base, home):
    base.documents("policy")
    base.close()
    with sqlite3.connect(home / "policy.db") as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Unavailable, match="newer Yiju"):
        base.documents("policy")


def test_variables_outrank_the_file_and_unknown_keys_are_named(home, monkeypatch):
    home.mkdir()
    (home / "yiju.toml").write_text('reranker = "a"\nnli = "b"')
    monkeypatch.setenv("YIJU_NLI", "c")
    assert (Settings.load().reranker, Settings.load().nli, Settings.load(nli="d").nli) == (
        "a",
        "c",
        "d",
    )
    (home / "yiju.toml").write_text('embeder = "a"')
    with pytest.raises(InvalidInput, match="embeder"):
        Settings.load()


@given(st.dates(date(1950, 1, 1), date(2099, 1, 1)))
def test_dates_in_any_spelling(day):
    y, m, d = day.year, day.month, day.day
    for text in (
        str(day),
        f"{y}/{m}/{d}",
        f"{y}.{m}.{d}",
        f"{y}年{m}月{d}日",
        f"{d} {day:%B} {y}",
        f"{day:%b} {d}, {y}",
    ):
        assert parse_date(text) == day
        assert [found[0] for found in find_dates(f"自 {text} 起")] == [day]


@pytest.mark.parametrize("text", ["01/02/2024", "2024-02-30", "soon", ""])
def test_doubtful_dates_are_refused(text):
    with pytest.raises(InvalidInput):
        parse_date(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("text", ["期限五年。", rule(), "日期,金额\n2026-01-01,5"])
def test_decoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text("借款人王李梅张，138012X ", max_size=60))
def test_masking_keeps_the_length(text):
    assert len(mask(text)) == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "借款人高度重视还款，客户经理程序合规。",
        "借款人于2025年申请13800000000元。",
        "借款人黄金饰品质押，申请人方可提款。",
    ],
)
def test_masking_leaves_ordinary_words(text):
    assert mask(text) == text
