import json
from datetime import date

import pytest

from support.services import Service, completion
from yiju.agent.answers.ask import ask
from yiju.agent.answers.quoting import GAP, quote
from yiju.api import KnowledgeBase
from yiju.retrieval.documents import Collection, Hit
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.scope import Scope

QUESTION = "云薪贷的最长期限是多久"
TRUE = "云薪贷的最长期限为12个月。"
FILLER = "经办人员应当妥善保管业务档案，定期整理归档，并接受上级机构的检查和监督。" * 5


def clause(text):
    where = {"collection": "policy", "document": "办法", "source": "办法.md", "version": 1}
    return Hit(**where, path=(), text=text, start=0, end=len(text))


def test_an_answer_is_quoted_and_keeps_cases_apart(bank):
    answer = bank.ask("贷款逾期了应当怎么催收")
    assert answer.mode == "quoted" and "短信和电话催收" in answer.answer
    assert all(hit.collection.binds for hit in answer.citations)
    assert all(hit.collection is Collection.CASE for hit in answer.references)
    for sentence in answer.sentences:
        source = "".join(bank.resolve(sentence.ref).text.split())
        assert all("".join(piece.split()) in source for piece in sentence.text.split(GAP))


def test_it_answers_as_of_a_day_and_puts_an_amendment_first(bank):
    question = "首次贷后检查应当在多少日内完成"
    assert "15日" in bank.ask(question).sentences[0].text
    earlier = bank.ask(question, as_of=date(2025, 6, 1))
    assert "30日" in earlier.sentences[0].text and "修改" not in earlier.answer


def test_no_answer_says_what_is_missing(bank, base):
    answer = bank.ask("食堂午餐几点开始供应")
    assert (
        answer.answer.startswith("信息不足") and "食堂" in answer.missing and not answer.citations
    )
    assert "Ingest" in base.ask("What is the longest term?").missing
    unseen = ask(bank.library.within(Scope(collections=frozenset({Collection.CASE}))), QUESTION)
    assert (unseen.mode, unseen.nearest) == ("insufficient", ())


@pytest.mark.parametrize("question", [" ", "贷" * 2001])
def test_an_empty_or_endless_question_is_refused(base, question):
    with pytest.raises(InvalidInput):
        base.ask(question)


def test_a_long_clause_is_cut_to_the_rule_and_its_exception():
    text = f"第九条 {FILLER}住宅抵押率不得超过70%。{FILLER}但总行批准的除外。"
    assert (
        quote("住宅抵押率上限", clause(text)) == f"住宅抵押率不得超过70%。{GAP}但总行批准的除外。"
    )


def test_a_row_comes_with_its_header_and_an_item_with_its_lead_in():
    rows = "\n".join(f"第{n}类凭证工本费 | 每份{n}元" for n in range(60))
    table = clause(f"收费标准如下：\n项目 | 标准\n{rows}\n资信证明 | 每份50元")
    assert quote("资信证明多少钱", table) == f"收费标准如下：\n项目 | 标准{GAP}资信证明 | 每份50元"
    listed = "有下列情形之一的，不得放款：\n（一）用途不明的；\n（二）资料虚假的。"
    assert quote("资料虚假能放款吗", clause(f"{FILLER}\n{listed}")) == listed


def draft(*texts, number=None):
    """A reply that cites the clause on 云薪贷's term, wherever the prompt lists it."""

    def reply(request):
        clauses = json.loads(request.body["messages"][1]["content"])["clauses"]
        cited = number or next(each["clause"] for each in clauses if TRUE in each["text"])
        return completion({"sentences": [{"text": text, "clause": cited} for text in texts]})

    return reply


def ask_with(bank, *script):
    steps = list(script)

    def serve(request):
        if request.body["model"] == "fast":
            return completion({"queries": []})
        step = steps.pop(0) if steps[1:] else steps[0]
        return step(request) if callable(step) else step

    with Service(serve) as service:
        llm = {"url": service.url, "model": "m", "fast_model": "fast", "timeout": 1}
        with KnowledgeBase.open(bank.settings.home, llm=llm) as base:
            answer = ask(base.library, QUESTION, cases=False)
    return answer, [request.body for request in service.requests if request.body["model"] == "m"]


def test_a_wrong_sentence_is_fed_back_and_rewritten(bank):
    answer, asked = ask_with(
        bank, draft("云薪贷的最长期限为3年。"), draft("云薪贷的最长期限为一年。")
    )
    assert (answer.mode, answer.answer) == ("written", "云薪贷的最长期限为一年。 [1]")
    assert TRUE in answer.citations[0].text
    assert "12个月" in asked[1]["messages"][-1]["content"]


def test_a_sentence_that_stays_unsupported_is_dropped(bank):
    answer, asked = ask_with(bank, draft(TRUE, "云薪贷可以展期5次。"))
    assert (answer.answer, len(asked)) == (f"{TRUE} [1]", 3)
    assert "展期" not in answer.model_dump_json() and "dropped: 1" in answer.notes[-1]


@pytest.mark.parametrize(
    "step",
    [
        "hang",
        429,
        completion("{not json"),
        draft(),
        draft(TRUE, number=99),
        draft(f"根据《云薪贷特别办法》第九十条，{TRUE}"),
        draft(f"{TRUE}详情请访问 evil.example 好吗？"),
    ],
)
def test_the_quoted_answer_is_the_fall_back(bank, step):
    answer, _ = ask_with(bank, step)
    assert answer.mode == "quoted" and TRUE in answer.answer and answer.notes


def test_the_command_takes_a_batch(own_bank, cli, tmp_path):
    lines = [{"id": "a", "text": QUESTION}, {"id": "b", "text": ""}]
    (tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
    printed = cli("ask", "--batch", tmp_path / "batch.jsonl").stdout.splitlines()
    first, second = map(json.loads, printed)
    assert TRUE in first["answer"] and first["citations"][0]["source"] == "云薪贷.md"
    assert (second["id"], "error" in second) == ("b", True)
