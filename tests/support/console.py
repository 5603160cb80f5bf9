"""Files and steps that the console's tests share."""

from playwright.sync_api import expect

from support.render import PAGE_BREAK, pdf
from yiju.corpora import ROOT as CORPORA

APPLICATIONS = CORPORA / "applications"


def file(name, data):
    data = data if isinstance(data, bytes) else data.encode()
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def application(folder):
    return [
        file(each.name, each.read_bytes()) for each in sorted((APPLICATIONS / folder).iterdir())
    ]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def ingest(page, *files, into="policy"):
    page.goto(f"/library?collection={into}")
    page.set_input_files("input[type=file]", files)
    button(page, "Ingest").click()
    expect(page.get_by_role("status")).to_contain_text("Done")


def vault_rules(year, keepers):
    return pdf(
        [
            "# 云岫银行金库管理办法",
            "第一条 为规范金库管理，保障现金安全，制定本办法。",
            "第二条 本办法适用于总行及各分支行的金库。",
            PAGE_BREAK,
            "第三条 库区应当全天录像。",
            f"第四条 金库钥匙应当由{keepers}名管库员分别保管。",
            f"第五条 本办法自{year}年1月1日起施行。",
        ]
    )
