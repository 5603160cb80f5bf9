"""Works through numbered jobs until it is killed: `victim.py KIND FIRST LAST`."""

import sys
from datetime import date, timedelta

from yiju.api import KnowledgeBase
from yiju.corpora import ROOT

CLAUSES = 8


def text(kind, n):
    title, start = (f"第{n}类贷款办法", 0) if kind == "ingest" else ("抵押贷款办法", n)
    clauses = [f"第{k}条 第{k}档抵押率不得超过{n}。" for k in range(1, CLAUSES + 1)]
    return "\n\n".join(
        [
            f"# {title}",
            "发文机构：某某银行",
            f"生效日期：{date(2000, 1, 1) + timedelta(start)}",
            *clauses,
        ]
    )


def application(n):
    files = {
        file.name: file.read_bytes() for file in (ROOT / "applications" / "01-approve").iterdir()
    }
    files["申请表.toml"] = files["申请表.toml"].replace(b"100000", b"%d" % (50_000 + n))
    return files


def main(kind, first, last):
    base = KnowledgeBase.open()
    # Before "ready", so that the kill falls in the work and not in the start-up.
    if kind == "review":
        from yiju.agent.jobs import open_jobs
        from yiju.agent.review.cases import Cases

        cases = Cases(base.library)
        open_jobs(base.library)
        base.search("云易贷", ["policy", "case"], fast=True)
    else:
        base.ingest([])
    base.library.models.embedder.passages(["贷款"])
    print("ready", flush=True)
    for n in range(int(first), int(last)):
        if kind == "review":
            cases.submit(application(n).items(), wait=True)
        else:
            assert not base.ingest_bytes(f"{n}.md", text(kind, n).encode()).failed
            # Its own copy of the index must be whole too, whatever the last kill left of it.
            shelf = base.library.shelf("policy")
            assert len(shelf.sparse({"~抵押": 1}, shelf.documents()[-2:], 99)) >= CLAUSES * min(
                n + 1, 2
            )
        print(n, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
