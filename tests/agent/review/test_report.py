"""The report's check, its wording and its three forms."""

import io

import docx
import pytest
from selectolax.lexbor import LexborHTMLParser

from support.review import applicant, files
from yiju.agent.audit.log import AuditLog
from yiju.agent.report.check import check_report
from yiju.agent.report.model import Report
from yiju.agent.report.render import render
from yiju.agent.report.wording import SLOT, built_in
from yiju.agent.rules.rulebook import SHIPPED, load_rules
from yiju.api import KnowledgeBase

MARKUP = "<img src=x onerror=alert(1)>{low}"


@pytest.fixture(scope="module")
def case(cases):
    person = applicant(declared=1_600_000, debt=3_600_000, purpose=f"{MARKUP}林晓舟")
    uploads = [
        (name.replace("身份证", f"林晓舟{person.id_number}"), data) for name, data in files(person)
    ]
    return cases.submit(uploads, wait=True)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("偏差为25%", "偏差为24%", "figure"),
        ("偏差为25%", "偏差为百分之十五", "figure"),
        ("偏差为25%", "偏差为70%", "figure"),  # true of another rule's clause only
        ("偏差为25%", "偏差为20%", "value"),
        ("应不超过20%", "应不低于20%", "value"),
        ("20%，不符合", "20%，符合", "result"),
        ("70%，符合", "70%，不符合", "result"),
        ("第十五条应", "第六条应", "clause"),
        ("第十五条应", "第九十条应", "clause"),
        ("108,000元，按", "180,000元，按", "figure"),
        ("该区间不构成放款承诺", "本行承诺放款", "promise"),
        ('"recommendation":"manual_review"', '"recommendation":"approve"', "conclusion"),
        ("详见下文", "总体建议通过", "conclusion"),
        ("本报告由系统自动生成，仅供参考；贷款决定由有权审批人作出。", "谢谢。", "no_notice"),
        ('"grounds":["score"', '"grounds":["hunch"', "no_grounds"),
    ],
)
def test_a_report_that_departs_from_its_grounds_fails(case, old, new, problem):
    rulebook, stored = load_rules(SHIPPED), case.review.report.model_dump_json()
    assert old in stored
    assert not check_report(case.review.report, case, rulebook)
    changed = Report.model_validate_json(stored.replace(old, new))
    assert problem in {fault.problem for fault in check_report(changed, case, rulebook)}


def test_both_languages_have_every_sentence():
    chinese, english = (
        {k: {*SLOT.findall(v)} for k, v in built_in(each).items()} for each in ("zh", "en")
    )
    assert chinese == english


@pytest.mark.parametrize("language", ["zh", "en"])
def test_all_forms_say_the_same_and_hide_the_applicant(cases, case, language):
    report = cases.report(case.id, language)
    assert not report.handover
    page = LexborHTMLParser(render(report, "html").decode())
    word = docx.Document(io.BytesIO(render(report, "docx")))
    cells = [cell.text for table in word.tables for row in table.rows for cell in row.cells]
    assert not page.css("img, script")
    for text in (
        page.body.text(),
        "\n".join([*(p.text for p in word.paragraphs), *cells]),
        render(report, "json").decode(),
    ):
        for sentence in list(report.sentences())[1:]:
            assert sentence.text in text
        for shown in (
            report.conclusion,
            MARKUP,
            "income-gap",
            "|12,000.00 − 16,000.00| ÷ 16,000.00 = 25%",
        ):
            assert shown in text
        assert "林晓舟" not in text
        assert case.form.id_number not in text


def test_the_template_collection_words_the_report_unless_its_words_fail(cases):
    base = KnowledgeBase(cases.library)

    def review_worded(sentence):
        text = f"# 贷款审查报告用语\n\n## limit.exceeded\n\n{sentence}\n"
        added = base.ingest_bytes("用语.md", text.encode(), into="template").files[0].document
        case = cases.submit(files(applicant(amount=15_000_000)), wait=True)
        base.delete("template", added.id)
        retried = list(AuditLog(base.settings).records(case.id, "case.report_failed"))
        return case.review.report.terms[1].text, len(retried), case.status

    ours = "申请金额150,000元高于参考额度上限144,000元，请审批人留意。"
    assert review_worded("{amount}已超出{high}。") == (
        "150,000元已超出144,000元。",
        0,
        "awaiting_decision",
    )
    assert review_worded("{amount}已超出{high}，可上浮30%。") == (ours, 1, "awaiting_decision")
    assert review_worded("{high}已超出{amount}。") == (ours, 0, "awaiting_decision")


def test_a_report_that_fails_twice_goes_to_a_person_without_the_sentence(cases):
    own = cases.library.settings.home / "rules.toml"
    own.write_text(
        SHIPPED.read_text("utf-8").replace("或更正申报的收入。", "之后保证获批。"), "utf-8"
    )
    try:
        case = cases.submit(files(applicant(declared=1_600_000)), wait=True)
    finally:
        own.unlink()
    assert (case.status, case.review.handover) == ("handed_over", ("report",))
    assert "保证获批" not in cases.report(case.id).model_dump_json()
    assert cases.report(case.id).rules_version != load_rules(SHIPPED).version
