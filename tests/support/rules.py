"""Small invented rules to ingest."""


def rule(title="个人贷款管理办法", cap="70%", head="", last="本办法自2023年1月1日起施行。"):
    return (
        f"# {title}\n\n{head}\n\n第一章 总则\n\n第一条 为规范个人贷款业务，防范信用风险，制定本办法。\n\n"
        f"第二条 住宅抵押率不得超过{cap}。\n\n第三条 借款人应当提供真实完整的收入证明。\n\n第四条 {last}\n"
    )


def put(base, folder, name, text, into="policy", **overrides):
    """Ingest one text, and return the document as it stands afterwards."""
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    report = base.ingest(file, into=into, **overrides)
    assert not report.failed
    return report.files[0].document


def caps(base, as_of=None, collection="policy"):
    """The caps that keyword recall finds on a day."""
    shelf = base.library.shelf(collection)
    found = shelf.sparse({"~抵押": 1.0}, shelf.in_force(as_of), 50)
    return sorted(
        hit.text.partition("不得超过")[2].rstrip("。")
        for hit in shelf.hits([key for key, _ in found])
        if "不得超过" in hit.text
    )
