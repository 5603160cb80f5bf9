import json


def test_search_shows_the_rewrite_citations_and_stages(own_bank, cli):
    shown = cli("search", "云易贷能往后延多久", "--explain", "--related", "--in", "policy,product")
    assert shown.returncode == 0
    for part in ("往后延 → 展期", "[policy] 《", "sibling:", "reranked", " ms"):
        assert part in shown.stdout


def test_a_batch_prints_one_result_a_line(own_bank, cli, tmp_path):
    lines = [{"id": "a", "text": "云薪贷最长期限"}, {"id": "b", "text": ""}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)), "utf-8")
    done = cli("search", "--batch", tmp_path / "in.jsonl", "--fast", "--top", 1)
    first, second = map(json.loads, done.stdout.splitlines())
    [hit] = first["hits"]
    assert (first["id"], first["answerable"], hit["source"]) == ("a", True, "云薪贷.md")
    assert {"collection", "document", "path", "text", "score"} <= hit.keys()
    assert "empty" in second["error"]


def test_a_malformed_filter_is_an_error(cli):
    done = cli("search", "贷款", "--filter", "branch", "--json")
    assert (done.returncode, "KEY=VALUE" in done.json["error"]) == (2, True)
