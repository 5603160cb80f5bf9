import asyncio
import json

from llama_index.core import Document, SummaryIndex
from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import RetrieverQueryEngine

from yiju.api.llamaindex import YijuNodeParser, YijuRetriever, yiju_tools
from yiju.corpora import ROOT
from yiju.retrieval.scope import Scope

ECHO = MockLLM()  # answers with its prompt, which shows what a model would be given


def test_the_retriever_feeds_a_query_engine_with_cited_clauses_and_their_amendments(bank):
    engine = RetrieverQueryEngine.from_args(YijuRetriever(bank, top=3), llm=ECHO)
    for response in (engine.query("首次贷后检查"), asyncio.run(engine.aquery("首次贷后检查"))):
        [old] = [each.node for each in response.source_nodes if each.node.metadata["amendments"]]
        assert bank.resolve(old.node_id).text == old.text
        assert old.metadata["citation"] in str(response) and "amended by" in str(response)


def test_the_retriever_keeps_to_a_scope_and_marks_what_does_not_bind(bank):
    one = bank.within(Scope(customers=frozenset({"C003"})))
    nodes = YijuRetriever(one, "case", fast=True).retrieve("逾期")
    assert {each.metadata["tags"]["customer"] for each in nodes} == {"C003"}
    assert "not a rule" in nodes[0].node.get_content("llm")


def test_the_parser_gives_an_index_one_node_for_each_clause():
    text = (ROOT / "product" / "云易贷.md").read_text("utf-8")
    document = Document(text=text, metadata={"file_name": "云易贷.md", "branch": "上海"})
    index = SummaryIndex.from_documents(
        [document, Document(text=" ")], transformations=[YijuNodeParser()]
    )
    response = index.as_query_engine(llm=ECHO).query("期限")
    [term] = [each.node for each in response.source_nodes if each.text.startswith("第四条")]
    assert term.metadata["path"] == "第二章 额度、期限与利率 > 第四条"
    assert (term.metadata["branch"], term.ref_doc_id) == ("上海", document.doc_id)
    assert text[term.start_char_idx : term.end_char_idx] == term.text


def test_the_parser_carries_headings_across_the_pages_of_a_file():
    texts = [
        "林场贷款办法\n第一章 总则\n第一条 为规范贷款，制定本办法。",
        "第二条 期限不得超过七年。\n第二章 附则\n第三条 本办法由总行解释。",
    ]
    pages = [
        Document(text=t, metadata={"file_name": "a.pdf", "page_label": str(n)})
        for n, t in enumerate(texts, 1)
    ]
    [node] = [each for each in YijuNodeParser()(pages) if "七年" in each.text]
    assert (node.metadata["path"], node.metadata["page_label"]) == ("第一章 总则 > 第二条", "2")


def test_the_tools_take_what_a_model_would_send(bank):
    tools = {tool.metadata.name: tool for tool in yiju_tools(bank)}
    schema = tools["search_rules"].metadata.to_openai_tool()["function"]["parameters"]
    assert schema["required"] == ["query"] and schema["properties"]["as_of"]["description"]
    found = tools["search_rules"].call(
        query="申请人年龄上限", collections=["policy"], as_of="2024-01-01"
    )
    assert "60周岁" in found.content
    checked = tools["verify_statement"].call(text="云易贷的最长期限为36个月。")
    assert json.loads(checked.content)["verdict"] == "supported"
