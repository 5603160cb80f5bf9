"""From the bytes of a file to its facts. The kind is recognised from the content."""

import hashlib
from collections.abc import Callable

from ...ingest.limits import FILE_BYTES, check_size
from ...retrieval.errors import InvalidInput, Unreadable
from ...retrieval.settings import Settings
from ..llm import language_model
from .content import Content, open_content
from .contracts import TITLE, read_contract
from .credit import read_credit_report
from .facts import Check, Material
from .identity import read_id_card, read_licence
from .invoices.markup import read_markup
from .invoices.printed import read_printed
from .records import CASE_NUMBER, STATUS, read_enforcement, read_registry
from .statements.income import IncomePolicy
from .statements.printed import printed_table
from .statements.read import read_statement
from .statements.table import Table, find_table
from .suggestions import complete
from .text import File, Text, field, label, labelled

_MOST_LINES = 20_000  # of anything but a statement
_HEAD = slice(300)
_LABELS = "案号|法院|立案|标的|状态|被执行人|号码|代码$|名称$|姓名|代表人|日期|查询"
_PARTIES = r"[甲乙买卖供需]\s?方|[借出承][款租卖]人|party a|buyer|seller|between"

# The first kind all of whose signs are present.
_KINDS: list[tuple[Callable[[Text], Material], tuple[str, ...]]] = [
    (read_printed, (r"发\s?票", r"价\s?税\s?合\s?计|\(小写\)", "开票日期|发票号码")),
    (read_credit_report, ("个人信用报告|个人征信报告", "信贷记录|信贷交易|查询记录|发放的")),
    (read_registry, (field(STATUS), "信用代码|注册号|法定代表人")),
    (
        read_enforcement,
        ("被执行人|执行信息|限制消费", rf"{CASE_NUMBER}|案号|查询结果|查询日期|查询时间"),
    ),
    (
        read_licence,
        (
            label("营业执照|注册资本|经营范围"),
            "信用代码|注册号",
            label("代表人|经营者|负责人|合伙人|投资人"),
        ),
    ),
    (read_id_card, (r"公民身份号码|居民身份证", rf"{label('民族|签发机关|出生')}")),
]


def read_material(
    name: str,
    data: bytes,
    settings: Settings,
    applicant: str | None = None,
    password: str | None = None,
) -> Material:
    """Raises Unreadable, naming the cause, rather than return figures that may be wrong."""
    check_size(name, len(data), FILE_BYTES)
    counted = settings.section(IncomePolicy).counts
    file = File(name, hashlib.sha256(data).hexdigest())
    try:
        content = open_content(name, data, settings, password)
        if content.markup:
            return read_markup(file, content.markup)
        table = printed_table(content.pages) if content.pages else find_table(content.sheets)
        material = None if _surely_statement(table) else _document(file, content, settings)
        if material is None and table:
            material = read_statement(file, table, (applicant or "").strip() or None, counted)
    except InvalidInput as error:
        raise Unreadable(f"{name}: {error}") from error
    if material is None:
        raise Unreadable(
            f"{name} is not a statement (no header names a date and an amount), an invoice, a "
            "contract, a licence, an ID card, a credit report, or a registry or enforcement record."
        )
    unread = [
        Check(name="pages", status="unverified", detail=f"Page {page.number}: {page.unread}")
        for page in content.pages
        if page.unread
    ]
    return material.model_copy(update={"checks": material.checks + unread})


def _surely_statement(table: Table | None) -> bool:
    """A contract's schedule of payments has dates and amounts too."""
    heads = [section.header for section in table.sections if section.rows] if table else []
    return any(
        head["flag"] or head["out"] or (head["balance"] and (head["memo"] or head["party"]))
        for head in heads
    )


def _document(file: File, content: Content, settings: Settings) -> Material | None:
    if len(content.lines) > _MOST_LINES:
        return None
    text = Text(file, labelled(content.lines, _LABELS))
    # A contract may speak of licences, invoices and courts, so its title comes first.
    if text.has(TITLE, _HEAD) and text.has(_PARTIES):
        text = Text(file, content.paragraphs())
        read: Callable[[Text], Material] | None = read_contract
    else:
        read = next((read for read, signs in _KINDS if all(map(text.has, signs))), None)
        if (
            read is None
            and text.has("合同编号|本合同|本协议")
            and text.has(rf"^(?:{_PARTIES})[:(]")
        ):
            text, read = Text(file, content.paragraphs()), read_contract
    if read is None:
        return None
    material, model = read(text), language_model(settings)
    return complete(material, text, model) if model else material
