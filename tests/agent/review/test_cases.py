"""The life of a case: supplements, handovers, decisions, scope, filing and erasure."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from support.review import SAMPLES, applicant, court_search, files, flags
from yiju.agent.assistant.feedback import FeedbackQueue
from yiju.agent.audit.log import AuditLog
from yiju.agent.review.cases import Cases
from yiju.agent.review.state import STEPS
from yiju.agent.review.steps import Steps
from yiju.agent.review.store import CaseStore
from yiju.agent.rules.rulebook import SHIPPED, parse_rules
from yiju.api import KnowledgeBase
from yiju.benchmarks.papers import papers
from yiju.ingest.sources import walk
from yiju.retrieval.errors import Conflict, Forbidden, InvalidInput, NotFound, Unavailable
from yiju.retrieval.scope import Actor, Scope


def review(cases, person=None, **options):
    return cases.submit(files(person or applicant()), wait=True, **options)


def extra(n):
    person = applicant()
    return [
        (f"查询{n}.txt", court_search(person.name, person.id_number, day=f"2026年6月{n + 10}日"))
    ]


def audit(cases):
    return AuditLog(cases.library.settings)


def test_new_material_resumes_the_case_and_the_bureau_keeps_one_consent(cases):
    case = cases.submit(walk([SAMPLES / "08-insufficient"]), wait=True)
    assert case.status == "awaiting_materials"
    # The folder again with one more file in it is a supplement, not a second case.
    again = cases.submit(walk([SAMPLES / "08-insufficient", SAMPLES / "08-supplement"]), wait=True)
    assert (again.id, again.supplements, again.review.recommendation) == (case.id, 1, "approve")
    consents = [r for r in audit(cases).records(kind="consent") if r.data.get("case") == case.id]
    assert len(consents) == 1


def test_after_three_supplements_a_person_takes_over_with_a_note(cases):
    case = review(cases, applicant(absent="statement"))
    statuses = [cases.supplement(case.id, extra(n), wait=True).status for n in range(3)]
    assert statuses == ["awaiting_materials", "awaiting_materials", "handed_over"]
    note = [sentence.text for sentence in cases.report(case.id).handover]
    assert note[1:] == ["已完成：材料收集、完整性检查。", "尚未解决：银行流水。"]


def test_past_its_deadline_a_waiting_case_is_a_persons(cases):
    case = review(cases, applicant(absent="statement"))
    store, past = CaseStore(cases.library.settings), {"deadline": datetime.now(UTC)}
    store.update(case.id, Scope(), lambda stored: stored.model_copy(update=past))
    assert [found.id for found in cases.find("handed_over", case.customer)] == [case.id]
    assert cases.get(case.id).review.handover == ("deadline",)
    late = cases.supplement(case.id, [("流水.csv", papers(applicant())["银行流水.csv"])], wait=True)
    assert (late.status, late.review.recommendation) == ("handed_over", "manual_review")


def test_concurrent_supplements_all_arrive_and_cases_do_not_mix(cases):
    people = [applicant(debt=n * 100_000) for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda person: review(cases, person), people))
        list(pool.map(lambda n: cases.supplement(done[0].id, extra(n), wait=True), range(3)))
    assert [case.review.limit.debt for case in done] == [0, 1000, 2000]
    first = cases.wait(done[0].id)
    assert sorted(file.round for file in first.files if file.round) == [1, 2, 3]
    assert all(file.kind for file in first.files)


def test_two_applications_are_never_one_case(cases):
    with pytest.raises(InvalidInput, match="Give one application"):
        cases.submit(walk([SAMPLES]))
    case = review(cases)
    with pytest.raises(Conflict, match="another customer"):
        cases.supplement(case.id, [("申请表.toml", papers(applicant())["申请表.toml"])])
    assert cases.get(case.id).revision == case.revision


def test_an_archive_is_unpacked_and_a_corrected_form_counts(cases):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in files(applicant(term=37)):
            archive.writestr(f"folder/{name}", data)
    case = cases.submit([("all.zip", stream.getvalue())], wait=True)
    assert flags(case) == {"yunyi-term": "failed"}
    assert not flags(cases.supplement(case.id, [("申请表.txt", "期限：3年".encode())], wait=True))


def test_only_a_person_decides_once_and_on_what_they_read(cases):
    case = review(cases)
    with pytest.raises(Forbidden):
        cases.within(Scope(), Actor(name="robot", person=False)).decide(case.id, "approve")
    with pytest.raises(InvalidInput, match="give a reason"):
        cases.decide(case.id, "reject")
    cases.supplement(case.id, extra(0), wait=True)
    with pytest.raises(Conflict, match="has changed"):
        cases.decide(case.id, "approve", revision=case.revision)
    assert cases.decide(case.id, "reject", "林晓舟的用途存疑").decision.by == "officer"
    with pytest.raises(Conflict):
        cases.decide(case.id, "approve")
    with pytest.raises(Conflict):
        cases.supplement(case.id, extra(1))
    (override,) = [i for i in FeedbackQueue(cases.library.settings).find() if i.case == case.id]
    assert override.question == "林**的用途存疑"
    (record,) = audit(cases).records(case.id, "case.decision")
    assert (record.actor, record.data["outcome"]) == ("officer", "reject")


def test_a_scope_bounds_everything(cases):
    mine, theirs = review(cases, tags={"分行": "城东"}), review(cases)
    assert theirs.review.similar
    for scope in (Scope(customers={mine.customer}), Scope(tags={"分行": {"城东"}})):
        view = cases.within(scope)
        assert [found.id for found in view.find()] == [mine.id]
        assert (view.counts(), view.replay().cases) == ({"awaiting_decision": 1}, 1)
        assert not view.report(mine.id).similar
        assert not view.report(mine.id, "en").similar
        for action in (
            view.get,
            view.report,
            view.erase,
            view.file,
            lambda key, v=view: v.decide(key, "approve"),
        ):
            with pytest.raises(NotFound):
                action(theirs.id)
        with pytest.raises(NotFound):
            view.original(mine.id, theirs.files[0].sha256)
        with pytest.raises(Forbidden):
            review(view)
    assert not cases.within(Scope(collections={"policy"})).find()


def test_every_step_and_rule_is_audited(cases):
    case = review(cases)
    assert tuple(r.data["step"] for r in audit(cases).records(case.id, "case.step")) == STEPS
    rules = {r.data["rule"]: r.data for r in audit(cases).records(case.id, "case.rule")}
    assert rules.keys() == {finding.rule for finding in case.review.findings}
    assert "18周岁" in cases.library.resolve(rules["age"]["clause"]).text


def test_originals_are_encrypted_filing_masks_and_erasure_leaves_nothing(cases):
    person, home = applicant(name="纪南星", serial=777), cases.library.settings.home
    case = review(cases, person)
    card = next(file for file in case.files if file.kind == "id_card")
    assert cases.original(case.id, card.sha256) == ("身份证.txt", papers(person)["身份证.txt"])
    assert [r.actor for r in audit(cases).records(case.id, "case.original_opened")] == ["officer"]
    with pytest.raises(Conflict):
        cases.file(case.id)
    cases.decide(case.id, "approve", f"已电话核实纪南星，{person.id_number}")
    shelf = cases.library.shelf("case")
    filed = shelf.document(cases.file(case.id).filed)
    assert filed.tags["customer"] == person.customer
    assert "批准。已电话核实纪**" in shelf.outline(filed).text
    for file in filter(lambda path: path.is_file() and "index" not in path.parts, home.rglob("*")):
        assert not any(
            text.encode() in file.read_bytes() for text in (person.name, person.id_number)
        ), file

    cases.erase(case.id)
    assert not (home / "cases" / case.id).exists()
    assert filed.id not in [document.id for document in shelf.documents()]
    with pytest.raises(NotFound, match="erased"):
        cases.get(case.id)
    (left,) = cases.find(customer=person.customer)
    assert (left.status, left.decision, left.applicant, left.amount) == (
        "erased",
        "approve",
        "",
        None,
    )
    assert audit(cases).verify().intact


def test_another_key_opens_nothing(cases):
    case = review(cases)
    with (
        KnowledgeBase.open(cases.library.settings.home, keys={"originals": "x" * 32}) as other,
        pytest.raises(Unavailable, match="cannot be decrypted"),
    ):
        Cases(other.library).get(case.id)


def test_replay_names_the_cases_that_a_stricter_rule_turns(cases):
    near, far = (review(cases, applicant(debt=debt)) for debt in (9_000_000, 8_640_000))
    view = cases.within(Scope(customers={near.customer, far.customer}))
    assert not cases.replay().turned
    (turned,) = view.replay(
        parse_rules(SHIPPED.read_text("utf-8").replace("<= 70%", "<= 60%"))
    ).turned
    assert (turned.case, turned.before, turned.after) == (near.id, "approve", "reject")
    assert [(c.rule, c.after, c.value) for c in turned.changes] == [
        ("debt-to-income", "failed", "0.625")
    ]


def test_a_failing_step_hands_over_and_many_stop_automatic_review(cases, monkeypatch):
    monkeypatch.setattr("yiju.agent.review.store.RECENT_RUNS", 5)
    with monkeypatch.context() as broken:
        broken.setattr(Steps, "cross_verification", lambda *_: 1 / 0)
        failed = [review(cases) for _ in range(2)]
    assert (failed[0].status, failed[0].review.stuck) == ("handed_over", "cross_verification")
    note = [sentence.text for sentence in cases.report(failed[0].id).handover]
    assert note[1:] == ["已完成：材料收集、完整性检查、准入筛查。", "尚未解决：交叉核验。"]
    assert review(cases).review.handover == ("error_rate",)
    monkeypatch.undo()
    assert not review(cases).review.handover
