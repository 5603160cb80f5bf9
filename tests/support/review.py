"""Applicants and homes for the tests of case review."""

import shutil
from dataclasses import replace
from datetime import date
from itertools import count

from yiju.api import KnowledgeBase
from yiju.benchmarks.applicants import Applicant
from yiju.benchmarks.papers import papers
from yiju.corpora import ROOT

SAMPLES = ROOT / "applications"
POLICY = (ROOT / "policy" / "个人信贷管理办法-2025.md").read_text("utf-8")
_numbers = count(1)


def applicant(**changes):
    """A clean one, unknown to any source. Money is in fen."""
    clean = Applicant(
        customer=f"T{next(_numbers):04}",
        name="林晓舟",
        born=date(1990, 3, 7),
        product="云易贷",
        amount=6_000_000,
        term=36,
        declared=1_200_000,
        income=1_200_000,
    )
    return replace(clean, **changes)


def trader(**changes):
    trade = {
        "product": "云商贷",
        "company": "云岫市青禾商贸有限公司",
        "contract": 10_000_000,
        "invoiced": 10_000_000,
    }
    return applicant(**trade | changes)


def court_search(name, number, cases="查询结果：未查询到相关记录", day="2026年7月2日"):
    return f"被执行人信息查询结果\n查询对象：{name}\n证件号码：{number}\n查询日期：{day}\n{cases}\n".encode()


def files(person, more=None):
    """With the printouts that stand in where no source is connected."""
    found = papers(person) | {"执行查询.txt": court_search(person.name, person.id_number)}
    if person.company:
        found["登记信息.txt"] = (
            f"企业信用信息公示报告\n企业名称：{person.company}\n统一社会信用代码：{person.credit_code}\n"
            f"法定代表人：{person.name}\n登记状态：{person.status}\n查询日期：2026年7月2日\n"
        ).encode()
    return list((found | (more or {})).items())


def flags(case):
    return {f.rule: f.status for f in case.review.findings if f.status != "passed"}


def copy_of(bank, home, **settings):
    shutil.copytree(
        bank.settings.home, home, ignore=shutil.ignore_patterns("index"), dirs_exist_ok=True
    )
    return KnowledgeBase.open(home, **settings)


def revised_policy(old, new, day="2026年1月1日"):
    """The next version of the credit policy."""
    assert old in POLICY
    text = POLICY.replace("云岫银发〔2025〕12号", "云岫银发〔2025〕60号").replace(old, new)
    text = text.replace("自2025年3月1日起施行", f"自{day}起施行").replace(
        "2025年2月18日", "2025年12月1日"
    )
    return text.replace("云岫银发〔2022〕31号", "云岫银发〔2025〕12号").encode()
