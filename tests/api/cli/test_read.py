from support.materials import HOLDER, account, answers, invoice_xml, statement


def test_a_statement_as_json(cli, tmp_path):
    (file := tmp_path / "流水.csv").write_text(statement(account(), title=[]), "gb18030")
    found = cli("read", file, "--applicant", HOLDER, "--json").json
    right = answers(account())
    money = {name: str(right[name]) for name in ("total_in", "total_out", "monthly_income")}
    assert {name: found[name] for name in right} == right | money
    assert found["kind"] == "statement" and "transactions" not in found


def test_several_files_are_added_up(cli, tmp_path):
    texts = {"a.csv": statement(account()), "b.csv": statement(account()), "c.xml": invoice_xml()}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    together = cli("read", *(tmp_path / name for name in texts)).stdout.partition("Together")[2]
    assert f"monthly income: {answers(account())['monthly_income']:,}" in together
    assert "net invoiced: 97,632.00" in together


def test_an_unknown_kind_is_an_error(cli, tmp_path):
    (file := tmp_path / "note.txt").write_text("今天天气很好。")
    ran = cli("read", file, "--json")
    assert ran.returncode == 2 and "note.txt is not a statement" in ran.json["error"]
