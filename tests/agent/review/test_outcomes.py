"""What a review concludes from an applicant's files."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from support.render import pdf
from support.review import SAMPLES, applicant, court_search, files, flags, trader
from yiju.benchmarks.papers import papers
from yiju.ingest.sources import walk

OPEN_CASE = "案号：（2026）云0101执123号\n执行标的：86000元\n案件状态：终结本次执行"


def review(cases, person, more=None):
    return cases.submit(files(person, more), wait=True)


@pytest.mark.parametrize(
    ("folder", "conclusion", "failed"),
    [
        ("01-approve", "建议通过", set()),
        ("02-reject-arrears", "建议拒绝", {"arrears"}),
        ("03-reject-age", "建议拒绝", {"age"}),
        ("04-manual-income", "建议人工复核", {"income-gap", "statement-integrity"}),
        ("05-approve-business", "建议通过", set()),
        ("06-reject-debt", "建议拒绝", {"debt-to-income", "enforcement"}),
        (
            "07-handover-business",
            "建议人工复核",
            {"large-amount", "company-active", "invoice-amount"},
        ),
    ],
)
def test_the_shipped_applications(cases, folder, conclusion, failed):
    case = cases.submit(walk([SAMPLES / folder]), wait=True)
    assert cases.report(case.id).conclusion == conclusion
    assert flags(case) == dict.fromkeys(failed, "failed")
    assert case.review.handover == (("rule",) if "handover" in folder else ())
    assert (case.review.limit is None) == ("reject" in folder or "statement-integrity" in failed)
    assert {hit.collection for hit in case.review.similar} == {"case"}


def test_one_fen_over_the_limit_is_over_and_looks_it(cases):
    assert not flags(review(cases, applicant(debt=10_080_000)))
    over = review(cases, applicant(debt=10_080_001))
    assert over.review.recommendation == "reject"
    assert cases.report(over.id).flags[0].shown == "70.000007%"


def test_a_missing_item_leans_neither_way(cases):
    case = review(cases, applicant(arrears="report", absent="statement"))
    report = cases.report(case.id)
    assert (report.conclusion, report.recommendation) == ("信息不足", "manual_review")
    assert "银行流水" in report.missing[0].text
    assert not (report.checks or report.terms or report.similar or report.advice)


def test_what_is_there_but_will_not_do_is_missing(cases):
    person = applicant()
    own = papers(person)
    expired = own["身份证.txt"].replace(b"2024.01.01-2044", b"2006.01.01-2026")
    late = own["申请表.toml"].replace(b"2026-07-06", b"2026-09-06").replace(b'= "12000"', b'= ""')
    case = review(cases, person, {"身份证.txt": expired, "申请表.toml": late})
    assert {(m.item, m.problem) for m in case.review.missing} == {
        ("form_monthly_income", "absent"),
        ("id_card", "expired"),
        ("statement", "too_short"),
    }


def test_a_look_alike_product_is_not_guessed(cases):
    case = review(cases, applicant(product="云易贷尊享"))
    assert [missing.problem for missing in case.review.missing] == ["unknown_product"]


def test_own_papers_stand_in_for_a_source_that_is_not_connected_and_are_named(cases):
    checks = {check.rule: check for check in cases.report(review(cases, trader()).id).checks}
    assert {check.status for check in checks.values()} == {"passed"}
    assert "代替法院执行信息" in checks["enforcement"].text
    unsearched = cases.submit(papers(applicant()).items(), wait=True)
    assert flags(unsearched) == {"enforcement": "not_run"}
    assert unsearched.review.recommendation == "manual_review"


def test_an_old_printout_proves_nothing(cases):
    person = applicant()
    old = court_search(person.name, person.id_number, day="2025年7月2日")
    assert flags(review(cases, person, {"执行查询.txt": old})) == {"enforcement": "not_run"}


def test_enforcement_counts_for_the_company_and_not_for_a_namesake(cases):
    person = trader()
    company = court_search(person.company, person.credit_code, OPEN_CASE)
    assert flags(review(cases, person, {"企业.txt": company})) == {"enforcement": "failed"}
    namesake = court_search(person.name, applicant(born=date(1971, 1, 1)).id_number, OPEN_CASE)
    assert not flags(review(cases, trader(), {"同名.txt": namesake}))


def test_someone_elses_arrears_are_a_conflict_of_identity_not_a_refusal(cases):
    other = papers(applicant(name="何雨桐", born=date(1971, 1, 1), arrears="report"))[
        "信用报告.txt"
    ]
    case = review(cases, applicant(), {"信用报告.txt": other})
    assert case.review.recommendation == "manual_review"
    assert (flags(case)["identity"], flags(case)["arrears"]) == ("failed", "not_run")
    assert "何雨桐" not in cases.report(case.id).model_dump_json()


def test_a_slip_in_the_forms_number_hides_no_arrears(cases):
    person = applicant(arrears="report")
    form = papers(person)["申请表.toml"].replace(b"1101011990", b"1101011999")
    assert flags(review(cases, person, {"申请表.toml": form})) == {
        "arrears": "failed",
        "identity": "failed",
    }


def test_debt_with_no_income_is_over_any_limit(cases):
    person = applicant(debt=100_000)
    idle = papers(person)["银行流水.csv"].decode().replace("代发工资", "贷款发放").encode()
    case = review(cases, person, {"银行流水.csv": idle})
    debt = next(f for f in case.review.findings if f.rule == "debt-to-income")
    assert (debt.status, debt.measurement.value) == ("failed", Decimal("Infinity"))
    assert not case.review.handover


def test_a_file_that_nobody_read_lowers_confidence_until_it_is_replaced(cases):
    person = applicant()
    case = review(cases, person, {"补充.pdf": b"%PDF-1.7 cut short"})
    assert (case.review.recommendation, cases.report(case.id).confidence) == (
        "manual_review",
        "low",
    )
    better = court_search(person.name, person.id_number, day="2026年7月3日")
    assert (
        cases.supplement(case.id, [("补充.txt", better)], wait=True).review.recommendation
        == "approve"
    )


def test_an_encrypted_file_is_read_when_its_password_follows(cases):
    person = applicant(absent="credit_report")
    report = papers(replace(person, absent=""))["信用报告.txt"].decode().splitlines()
    uploads = files(person, {"信用报告.pdf": pdf(report, password="246810")})
    case = cases.submit(uploads, wait=True)
    assert [missing.item for missing in case.review.missing] == ["credit_report"]
    assert "password" in cases.report(case.id).materials[-1].place
    again = cases.submit(uploads, wait=True, password="246810")
    assert (again.id, again.supplements, again.review.recommendation) == (case.id, 0, "approve")
