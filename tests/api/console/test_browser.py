"""The console in Chromium, against a real server. One of each serves the whole module."""

import io
import re
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from PIL import Image
from playwright.sync_api import expect

from support.console import APPLICATIONS, application, button, file, ingest, vault_rules
from support.render import PAGE_BREAK, pdf
from yiju.agent.access.keyring import Keyring
from yiju.agent.audit.log import AuditLog
from yiju.api.console.pages import MODULES
from yiju.retrieval.documents import Identity
from yiju.retrieval.outline import Chunk, Heading, Outline, Region

MARKUP = "<img src=x onerror=alert(1)>\"'"


def test_library_from_a_dropped_file_to_a_correction_that_lasts(visit, server):
    page = visit("engineer", "李工")
    page.goto("/library?collection=policy")
    dropped = page.evaluate_handle(
        """bytes => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], "金库2023.pdf"));
            files.items.add(new File([new Uint8Array([0, 1, 2])], "broken.bin"));
            return files;
        }""",
        list(vault_rules(2023, 2)),
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(button(page, "Ingest")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("2 / 2")
    expect(page.locator("tr", has_text="broken.bin")).to_contain_text("Failed")

    newer = file("金库2024.pdf", vault_rules(2024, 3))
    ingest(page, newer)
    expect(page.locator("main")).to_contain_text("Ended by it")
    page.locator("tr", has_text="Added").get_by_role("link").click()
    page.get_by_role("link", name="Changes from").click()
    expect(page.locator("del")).to_have_text(["2", "2023"])
    expect(page.locator("ins")).to_have_text(["3", "2024"])

    page.go_back()
    page.locator(".tree a", has_text="第四条").click()
    expect(page.locator("#pane figcaption")).to_have_text("Page 2")
    page.get_by_text("Correct this clause").click()
    page.locator("#pane textarea").fill("第四条 金库钥匙应当由4名管库员分别保管。")
    page.get_by_label("Title 1").fill("钥匙")
    page.locator("#pane").get_by_role("button", name="Save").click()
    expect(page.locator(".tree [aria-current]")).to_contain_text(re.compile(r"钥匙\s.*4名"))

    page.get_by_text("Correct details").click()
    page.get_by_label("Tags").fill("部门＝运营")
    page.get_by_label("In force from", exact=True).fill("2024-02-01")
    page.locator("main").get_by_role("button", name="Save").click()
    expect(page.locator("main > .facts")).to_contain_text("部门=运营")

    ingest(page, newer)
    expect(page.locator("main")).to_contain_text("Unchanged")
    shelf = server.base.library.shelf("policy")
    (kept,) = [d for d in shelf.in_force() if "金库" in d.title]
    assert (kept.effective, kept.tags) == (date(2024, 2, 1), {"部门": "运营"})
    assert any("4名" in c.text and c.path[-1].title == "钥匙" for c in shelf.clauses(kept))
    records = AuditLog(server.base.settings).records(kind="document.corrected")
    assert [r.data["fields"] for r in records if r.actor == "李工"] == [
        ["edits"],
        ["effective", "tags"],
    ]


def test_library_shows_doubtful_ocr_and_stale_rules(visit, server):
    text = "第一条 印章应当双人保管。"
    chunk = Chunk((Heading("第一条"),), text, 0, len(text), (Region(0, len(text), 1, None, 0.55),))
    outline = Outline("印章须知", text, (chunk,))
    shelf = server.base.library.shelf("policy")
    scanned = shelf.add(Identity(title="印章须知"), outline, "印章.txt", text.encode(), {})
    page = visit("engineer")
    page.goto(f"/library/policy/{scanned.id}")
    expect(page.locator("#doubtful")).to_contain_text("第一条")
    expect(page.locator("#pane")).to_contain_text("low confidence (55%)")

    product = server.base.library.find("云薪贷.md")
    server.base.retire("product", product.id)
    try:
        page.goto("/library")
        expect(page.locator("#stale")).to_contain_text("云薪贷")
    finally:
        server.base.reinstate("product", product.id)


def test_search_by_keyboard_to_the_boxed_words(visit, server):
    items = ["# 云岫银行押运管理办法", "第一条 为规范押运，制定本办法。", PAGE_BREAK]
    server.base.ingest_bytes("押运.pdf", pdf([*items, "第二条 运钞车每车应当配备两名押运员。"]))
    page = visit("reader")
    page.goto("/library")
    page.keyboard.type("gs")
    expect(page.get_by_label("Question")).to_be_focused()
    page.keyboard.insert_text("运钞车配几名押运员")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("q="))
    expect(page.locator(".hit.rule").first).to_contain_text(
        re.compile(r"Keywords #1.*Reranked #1", re.S)
    )
    page.wait_for_load_state()  # the shortcuts' script
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("#pane figcaption")).to_have_text("Page 2")

    # The box as drawn holds all the ink of the page as drawn.
    picture = page.locator("#pane img")
    picture.evaluate("image => image.decode()")
    frame, box = picture.bounding_box(), page.locator("#pane rect").bounding_box()
    image = Image.open(io.BytesIO(page.request.get(picture.get_attribute("src")).body()))
    ink = image.convert("L").point(lambda shade: 255 * (shade < 128)).getbbox()
    left, top, right, bottom = (edge * frame["width"] / image.width for edge in ink)
    assert 0 <= frame["x"] + left - box["x"] < 15 and 0 <= frame["y"] + top - box["y"] < 15
    assert right - left <= box["width"] < right - left + 30 and bottom - top <= box["height"] < 35

    page.keyboard.press("Escape")
    expect(page.locator("#pane")).to_be_hidden()
    expect(page.locator(".cite").first).to_be_focused()


def test_search_by_date_and_filter_keeps_cases_apart(visit):
    page = visit("reader")
    page.goto("/search?q=借款人年龄&fast=on")
    expect(page.locator(".hit.rule").first).to_contain_text("65周岁")
    expect(page.locator("h2:has-text('not grounds') + .hit.reference")).to_contain_text("Case")
    page.get_by_label("As of").fill("2024-06-01")
    page.get_by_label("Filter").fill("document=云岫银行个人信贷管理办法")
    button(page, "Search").click()
    expect(page.locator(".hit").first).to_contain_text("60周岁")
    expect(page.locator(".hit.reference")).to_have_count(0)


def test_verify_marks_each_claim(visit):
    page = visit("reader", locale="zh-CN")
    page.goto("/verify")
    text = "😀 云易贷的贷款期限最长不超过36个月。\n借款人的负债总额不得超过其年收入的90%。提前还款可获赠积分。"
    expect(page.locator("textarea")).to_be_focused()  # autofocus comes after the load
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#marked .supported")).to_contain_text("36个月")
    expect(page.locator("#marked .contradicted")).to_contain_text("90%")
    expect(page.locator("#marked .insufficient")).to_contain_text("积分")
    wrong = page.locator(".hit.contradicted")
    expect(wrong.locator(".correction")).to_contain_text("70%")
    wrong.locator(".cite").click()
    expect(page.locator("#pane mark")).to_contain_text("70%")


def test_review_from_missing_materials_to_a_decision(visit, server):
    page = visit("reviewer", "王琳")
    page.goto("/")
    page.set_input_files("input[type=file]", application("08-insufficient"))
    button(page, "Submit").click()
    expect(page.locator("#conclusion h2")).to_have_text("Insufficient information")
    case = page.url.rpartition("/")[2]
    page.set_input_files("input[type=file]", application("08-supplement"))
    button(page, "Add and review").click()
    expect(page.locator("#conclusion h2")).to_have_text("Recommend approval")
    expect(page.locator(".chart rect.counted")).to_have_count(6)

    page.get_by_text("Receipts left out").click()
    receipt = page.locator("#income tr").first
    receipt.get_by_role("link").click()
    expect(page.locator("#pane [data-cited]")).to_contain_text(
        receipt.locator("td").first.inner_text()
    )
    finding = page.locator(".checks details", has_text="Debt to annual income").first
    finding.locator("summary").click()
    finding.locator(".cite").click()
    expect(page.locator("#pane mark")).to_contain_text("70%")
    page.keyboard.press("Escape")

    page.get_by_label("Refuse").check()
    button(page, "Record the decision").click()
    expect(page.locator("#decision [role=alert]")).to_contain_text("give a reason")
    expect(page.get_by_label("Refuse")).to_be_checked()
    page.get_by_label("Reason").fill(f"用途存疑 {MARKUP}")
    button(page, "Record the decision").click()
    expect(page.locator("#decision")).to_contain_text(f"用途存疑 {MARKUP}")
    done = {(r.kind, r.actor) for r in AuditLog(server.base.settings).records(case)}
    assert {("case.decision", "王琳"), ("case.original_opened", "王琳")} <= done

    page.get_by_role("button", name="File it").click()
    page.get_by_role("link", name="Filed as").click()
    expect(page.locator("main > .facts")).to_contain_text("Reference only")

    page.get_by_role("link", name="Feedback").click()
    item = page.locator(".hit", has_text=case)
    expect(item).to_contain_text(MARKUP)
    item.get_by_role("button", name="Dismiss").click()
    expect(item).to_have_count(0)

    auditor = visit("auditor", locale="zh-CN")
    auditor.goto(f"/cases/{case}")
    expect(auditor.locator("#conclusion h2")).to_have_text("建议通过")
    expect(auditor.locator("main a[href*='/files/'], main form")).to_have_count(0)
    original = page.request.get(f"/cases/{case}").text().split("/files/")[1][:64]
    assert auditor.request.get(f"/cases/{case}/files/{original}").status == 403


@pytest.mark.parametrize("printed", [False, True], ids=["csv", "pdf"])
def test_a_broken_balance_leads_to_its_row(visit, printed):
    files = application("04-manual-income")
    if printed:
        lines = files.pop()["buffer"].decode("utf-8-sig").splitlines()
        table = [line.split(",")[:5] for line in lines[2:]]
        files.append(file("流水.pdf", pdf([lines[0].replace(",", " "), lines[1], table])))
    page = visit("reviewer")
    page.goto("/cases")
    page.set_input_files("input[type=file]", files)
    button(page, "Submit").click()
    page.locator(".trail tr", has_text="Balance printed").get_by_role("link").last.click()
    cited = page.locator("#pane [data-cited]")
    if not printed:
        expect(cited).to_contain_text("98188.58")
        return
    page.locator("#pane img").evaluate("image => image.decode()")
    assert 0 < float(cited.get_attribute("height")) < 0.05
    page.locator("#pane").get_by_role("link", name="Next").click()
    expect(page.locator("#pane .notice")).to_contain_text("page")


def test_assistant_cites_and_a_second_person_decides_its_ticket(visit):
    page = visit("reviewer", "赵客户经理")
    page.goto("/assistant")
    expect(page.locator("[autofocus]")).to_be_focused()
    page.keyboard.insert_text("云易贷最长可以贷多久？")
    page.keyboard.press("Enter")
    page.locator(".reply .cite").first.click()
    expect(page.locator("#pane mark")).to_contain_text("36个月")
    page.get_by_text("Is this wrong?").click()
    page.get_by_label("What is wrong").fill(MARKUP)
    button(page, "Report it").click()
    expect(page.get_by_role("status")).to_be_visible()
    page.get_by_label("Message").fill(f"帮C002申请减免罚息 {MARKUP}")
    button(page, "Send").click()
    expect(page.locator(".said").nth(1)).to_contain_text(MARKUP)
    page.goto("/tickets")
    expect(page.locator(".hit button")).to_have_text(["Withdraw"])

    other = visit("reviewer", "钱主管")
    other.goto("/tickets")
    button(other, "Approve").click()
    expect(other.locator(".empty")).to_be_visible()
    other.get_by_role("link", name="Approved").click()
    expect(other.locator(".hit footer")).to_contain_text("钱主管")

    engineer = visit("engineer")
    engineer.goto("/feedback")
    expect(engineer.locator(".hit", has_text="云易贷")).to_contain_text(MARKUP)


def test_markup_stays_text_even_without_the_content_security_policy(visit):
    page = visit("admin", MARKUP, bypass_csp=True)

    def shows_it(where):
        expect(page.locator(where)).to_contain_text(MARKUP)
        assert not page.locator("img, [onerror], body script").count()

    text = f"礼品{MARKUP}办法\n\n第一条 礼品</textarea><script>alert(1)</script>{MARKUP}应当登记。"
    ingest(page, file("<img src=x onerror=alert(1)>'.txt", text))
    expect(page.locator("main")).to_contain_text("<img src=x onerror=alert(1)>'.txt")
    shows_it(".me")
    page.locator("[data-item]").click()
    shows_it(".tree")
    page.goto("/search?fast=on")
    page.get_by_label("Question").fill(f"礼品登记 {MARKUP}")
    page.keyboard.press("Enter")
    page.locator(".hit .cite").first.click()
    shows_it("#pane mark")
    page.goto(f"/cite/{MARKUP}")
    expect(page.get_by_role("alert")).to_contain_text("<img src=x")
    assert not page.locator("img").count()

    page.goto("/cases")
    form = (APPLICATIONS / "01-approve/申请表.toml").read_text("utf-8")
    form = form.replace('"装修"', f"'''{MARKUP} '''")
    page.set_input_files("input[type=file]", [file("申请表.toml", form), file("<b>.txt", "？")])
    button(page, "Submit").click()
    shows_it(".case")
    expect(page.locator("#materials")).to_contain_text("<b>.txt")


def test_signing_in_changing_language_and_signing_out(visit, server):
    page = visit(None, locale="zh-CN")
    page.goto("/library?collection=product")
    for key, told in (("yj_0", "不存在"), (server.client(person=False).key.key, "服务")):
        page.get_by_label("个人密钥").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(told)
    key = server.client("admin").key.key
    page.get_by_label("个人密钥").fill(key)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server.url}/library?collection=product")
    (cookie,) = page.context.cookies()
    assert cookie["httpOnly"] and cookie["sameSite"] == "Lax" and key not in cookie["value"]

    page.get_by_role("link", name="English").click()
    page.get_by_role("link", name="Keys").click()
    page.get_by_label("Holder").fill("孙审批")
    page.get_by_label("Role").select_option("reviewer")
    button(page, "Make a key").click()
    made = Keyring(server.base.settings).authenticate(page.locator(".secret").inner_text())
    assert (made.name, made.role, made.person) == ("孙审批", "reviewer", True)

    button(page, "Sign out").click()
    expect(page.get_by_label("Your key")).to_be_visible()
    page.context.add_cookies([cookie])
    page.goto("/library")
    expect(page.get_by_label("Your key")).to_be_visible()


def test_a_page_on_another_port_cannot_send_a_form(visit, server, tmp_path):
    """Cookies ignore ports, so the session goes along, and the server must refuse by itself."""
    product = server.base.library.find("云易贷.md")
    page = visit("engineer").context.new_page()
    action = f"{server.url}/library/product/{product.id}/standing"
    form = f"<form method=post action={action}><button name=action value=delete>Go</button></form>"
    (tmp_path / "index.html").write_text(form)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    page.click("button")
    expect(page.get_by_role("alert")).to_contain_text("another site")
    assert server.base.library.find("云易贷.md") == product


def routes():
    values = SimpleNamespace(
        collection="policy", id=1, earlier=1, number=1, sha256="0", ref="x", name="x"
    )
    for route in (route for module in MODULES for route in module.router.routes):
        (method,) = route.methods
        yield method, route.path.format(**vars(values)), route.openapi_extra["x-permission"]


def test_every_route_needs_a_session_a_role_and_the_forms_token(server, session):
    reader, admin, reviewer = session("reader"), session("admin"), session("reviewer")
    open_to_all = [path for _, path, permission in routes() if not permission]
    assert set(open_to_all) == {"/static/x", "/sign-in"}
    for method, path, permission in routes():
        if not permission:
            continue
        assert server.anonymous.request(method, path).headers["location"].startswith("/sign-in")
        if permission != "read":
            assert reader.request(method, path, data={"csrf": reader.csrf}).status_code == 403
        if method == "POST":
            allowed = reviewer if permission == "decide" else admin
            assert allowed.post(path, data={"csrf": reader.csrf}).status_code == 403
            assert allowed.post(path).status_code == 403
            foreign = {"Origin": "null"}
            assert (
                allowed.post(path, data={"csrf": allowed.csrf}, headers=foreign).status_code == 403
            )
    signing_in = {"data": {"key": reader.key.key}, "headers": {"Sec-Fetch-Site": "cross-site"}}
    assert server.anonymous.post("/sign-in", **signing_in).status_code == 403
    assert "default-src 'none'" in reader.get("/search").headers["content-security-policy"]


@pytest.mark.parametrize("target", ["//other.invalid", "/\\other.invalid", "/\t/other.invalid"])
def test_signing_in_leads_only_to_this_server(session, target):
    client = session("reader")
    answer = client.post("/sign-in", data={"key": client.key.key, "next": target})
    assert answer.headers["location"] == "/"


def test_a_scope_bounds_the_pages_and_revoking_ends_the_session(server, session):
    policy = server.base.library.find("个人信贷管理办法-2025.md")
    client = session("engineer", collections={"product"})
    for path in ("/library", "/search?q=借款人年龄&fast=on"):
        text = client.get(path).text
        assert "云易贷" in text and policy.title not in text
    one = f"/library/policy/{policy.id}"
    for path in (one, f"{one}/original", f"{one}/pages/1", f"/cite/policy:{policy.id}:100-200"):
        assert client.get(path).status_code == 404
    assert session("engineer").get("/library/case/1/original").status_code == 403
    Keyring(server.base.settings).revoke(client.key.id)
    assert client.get("/library").status_code == 303


def test_a_second_correction_of_the_same_version_is_refused(server, session):
    filed = server.base.ingest_bytes("值班.md", "# 值班办法\n\n第一条 夜间应当双人值班。".encode())
    client, path = session("engineer"), f"/library/policy/{filed.files[0].document.id}/details"
    answers = [
        client.post(path, data={"csrf": client.csrf, "title": f"值班办法{n}"}) for n in "甲乙"
    ]
    assert [answer.status_code for answer in answers] == [303, 409]
