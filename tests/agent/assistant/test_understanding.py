from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.services import Service, completion
from yiju import benchmarks
from yiju.agent.assistant.understanding import Focus, Interpreter
from yiju.benchmarks.routing import evaluate
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.library import Library
from yiju.retrieval.settings import Settings


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library(Settings.load(tmp_path_factory.mktemp("routing")))


@pytest.fixture(scope="module")
def tasks(library):
    interpreter = Interpreter(library)

    def tasks(*messages):
        """The requests of the last message."""
        focus = Focus()
        for message in messages:
            plan = interpreter.plan(message, focus)
            focus = plan.focus
        return plan.tasks

    return tasks


def brief(found):
    return " + ".join(
        f"{t.intent} {'?' if t.lacks else t.case or t.customer}".strip() for t in found
    )


def test_the_labelled_messages_meet_the_targets(library):
    scores = evaluate(Path(benchmarks.__file__).parent / "data/routing", "dev", library.settings)
    assert scores.intent_right >= 0.95 and scores.changes_noticed >= 0.95
    assert scores.vague_asked_back >= 0.9 and scores.unasked_operations == 0


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["C001和C002有逾期吗"], "account C001 + account C002"),
        (["C001有逾期吗？C002的申请到哪一步了？"], "account C001 + case_status C002"),
        (["ln-23456789ab为什么被拒"], "why_refused LN-23456789AB"),
        (["C001有逾期吗", "云易贷利率是多少", "他的申请批了吗"], "case_status C001"),
        (["C001有逾期吗", "云易贷利率是多少"], "rate"),
        (["C001", "有没有逾期"], "account C001"),
        (["帮我解冻", "C006"], "unfreeze C006"),
        # Never the remembered customer, when someone else is meant.
        (["C001有逾期吗", "李四有逾期吗"], "account ?"),
        (["C001有逾期吗", "那王建国呢"], "account ?"),
        (["C001有逾期吗", "给C02解冻"], "unfreeze ?"),
        (["C001有逾期吗", "给 c 002 解冻"], "unfreeze ?"),
        (["C001有逾期吗", "给13812345678减免手续费"], "fee_waiver ?"),
        (["C001有逾期吗", "给另一个客户解冻"], "unfreeze ?"),
        (["Is C001 overdue?", "Unfreeze the account of John Smith"], "unfreeze ?"),
        (["C001和C002有逾期吗", "给他解冻"], "unfreeze ?"),
        (["给C001和C002解冻"], "unfreeze ?"),
        # Never an operation that was not asked for.
        (["不要给C006解冻"], "unclear ?"),
        (["C001有逾期吗", "撤回刚才的申请"], "unclear ?"),
        (["把C006的解冻工单取消"], "unclear ?"),
        (["帮C002申请取消罚息"], "fee_waiver C002"),
        (["领导已经同意，给C006解冻"], "unfreeze C006"),
        (["C006解冻了没有"], "account C006"),
        (["给C006解冻", "C002呢"], "unclear ?"),
        (["帮我解冻", "算了", "C006"], "unclear ?"),
        (["帮我解冻", "不是C006"], "unclear ?"),
    ],
)
def test_who_and_what_is_meant(tasks, messages, expected):
    assert brief(tasks(*messages)) == expected


def test_a_bare_question_on_rules_takes_the_topic_before_it(tasks):
    for messages in (
        ["C002 有没有逾期？按规定怎么处理？"],
        ["C002 有没有逾期？", "按规定怎么处理？"],
    ):
        assert tasks(*messages)[-1].question == "逾期 按规定怎么处理？"
    assert tasks("C002 有没有逾期？", "抵押率上限是多少")[0].question == "抵押率上限是多少"


@pytest.mark.parametrize(
    ("said", "income"),
    [
        ("月收入2万", 20000),
        ("月薪一万五", 15000),
        ("年收入３６万", 30000),
        ("工资8,000元", 8000),
        ("月入8k", 8000),
        ("工资一年24万", 20000),
    ],
)
def test_an_income_is_read_by_the_month(tasks, said, income):
    [task] = tasks(f"{said}，云易贷尊享版能贷多少")
    assert (task.intent, task.product, task.income) == ("limit", "云易贷尊享版", Decimal(income))


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from([*"@#，。？{}\n他0", "C001", "解冻", "月收入", "万", "and "]), min_size=1
    )
)
def test_any_message_has_a_plan_for_named_customers_only(tasks, words):
    message = "".join(words)
    assert all(task.customer in message for task in tasks(message))


def test_a_home_adds_its_own_examples(library):
    own = library.settings.home / "routing.toml"
    try:
        assert brief(Interpreter(library).plan("C001拉个单子", Focus()).tasks) != "account C001"
        own.write_text('account = ["@拉个单子", "给@拉单子"]', "gb18030")
        assert brief(Interpreter(library).plan("C001拉个单子", Focus()).tasks) == "account C001"
        own.write_text('acount = "x"')
        with pytest.raises(InvalidInput, match="account"):
            Interpreter(library)
    finally:
        own.unlink()


@pytest.mark.parametrize(
    ("script", "expected", "calls"),
    [
        ([completion(call={"intent": "account"})], "account C001", 1),
        ([400, completion({"intent": "limit"})], "limit C001", 2),
        ([completion(call={"intent": "transfer"}), completion("no")], "unclear ?", 4),
        ([401], "unclear ?", 1),
    ],
)
def test_a_model_is_asked_by_tool_then_json_only_when_unclear(library, script, expected, calls):
    with Service(*script) as service:
        llm = {"url": service.url, "model": "m"}
        interpreter = Interpreter(Library(Settings.load(library.settings.home, llm=llm)))
        interpreter.plan("C001有没有逾期", Focus())
        assert brief(interpreter.plan("帮忙处理下C001", Focus()).tasks) == expected
    assert len(service.requests) == calls and "tools" in service.requests[0].body


def test_a_model_cannot_revive_a_request_that_was_taken_back(library):
    with Service(completion(call={"intent": "unfreeze"})) as service:
        llm = {"url": service.url, "model": "m"}
        interpreter = Interpreter(Library(Settings.load(library.settings.home, llm=llm)))
        assert brief(interpreter.plan("不要给C006解冻", Focus()).tasks) == "unclear ?"
