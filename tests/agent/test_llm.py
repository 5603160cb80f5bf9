import pytest

from support.services import Service, completion
from yiju.agent.hints import Judgement, paraphrase_judge, rewriter
from yiju.agent.llm import LanguageModel, LlmSettings, language_model
from yiju.retrieval.errors import InvalidInput, Unavailable
from yiju.retrieval.settings import Settings

GOOD = completion({"verdict": "follows"})


def model(service, **config):
    return LanguageModel(LlmSettings(url=service.url, model="strong", **config))


def test_there_is_no_model_unless_one_is_configured(tmp_path):
    settings = Settings.load(tmp_path)
    assert language_model(settings) is rewriter(settings) is paraphrase_judge(settings) is None
    with pytest.raises(InvalidInput, match="both url and model"):
        language_model(Settings.load(tmp_path, llm={"model": "m"}))


def test_errors_are_fed_back_twice():
    fenced = completion('<think>{hm}</think>```json\n{"verdict": "unsure"}\n```')
    with Service(completion("Sure!"), completion({"verdict": "yes"}), fenced) as service:
        assert model(service).structured("Judge.", {}, Judgement).verdict == "unsure"
    assert "verdict: Input should be" in service.requests[2].body["messages"][-1]["content"]
    with Service(completion(None)) as service, pytest.raises(Unavailable, match="3 tries"):
        model(service).structured("Judge.", {}, Judgement)
    assert len(service.requests) == 3


def test_no_personal_number_or_foreign_key_is_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-service")
    text = "身份证110101198805129011，电话\n13812345678，卡号6222 0212 3456 7890"
    with Service(GOOD) as service:
        model(service).structured("Judge.", {"claim": text}, Judgement)
    sent = str(service.requests)
    assert "身份证" in sent
    assert not any(secret in sent for secret in ("19880512", "1381234", "0212 3456", "sk-for"))


@pytest.mark.parametrize("step", ["hang", 429, 500, 401, b"<html>", {"choices": []}, {}])
def test_a_failing_endpoint_is_unavailable_and_then_left_alone(step):
    with Service(step) as service:
        failing = model(service, timeout=0.2)
        for _ in range(3):
            with pytest.raises(Unavailable):
                failing.structured("Judge.", {}, Judgement)
    assert 1 <= len(service.requests) <= 2


def test_one_429_is_outlasted():
    with Service(429, GOOD) as service:
        assert model(service).structured("Judge.", {}, Judgement).verdict == "follows"


def test_an_endpoint_without_json_schemas_is_asked_plainly():
    with Service(lambda r: 400 if "response_format" in r.body else GOOD) as service:
        plain = model(service)
        assert plain.structured("Judge.", {}, Judgement) == plain.structured("", {}, Judgement)
    assert len(service.requests) == 3


def test_a_tool_call_is_checked_against_its_schema():
    with Service(completion(call={"verdict": "unsure"}), completion(call={}), GOOD) as service:
        caller = model(service)
        assert caller.tool_call("Judge.", {}, Judgement).verdict == "unsure"
        for _ in range(2):
            with pytest.raises(Unavailable):
                caller.tool_call("Judge.", {}, Judgement)


def test_hints_use_their_own_models_and_never_fail(tmp_path):
    rewrites = completion({"queries": ["流贷", "流动资金贷款", "流动资金贷款"]})
    with Service(rewrites, GOOD, 401) as service:
        llm = {"url": service.url, "model": "strong", "fast_model": "fast"}
        settings = Settings.load(tmp_path, llm=llm)
        rewrite, judge = rewriter(settings), paraphrase_judge(settings)
        assert (rewrite("流贷"), judge("甲", "乙")) == (["流动资金贷款"], True)
        assert (rewrite("展期"), judge("甲", "丙")) == ([], None)
    assert [request.body["model"] for request in service.requests[:2]] == ["fast", "strong"]
