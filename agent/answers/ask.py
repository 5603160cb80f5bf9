"""A question on the rules, and its answer with citations."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date

from ...retrieval.documents import BINDING, Collection, Hit
from ...retrieval.errors import InvalidInput, YijuError
from ...retrieval.filters import Condition
from ...retrieval.library import Library
from ...retrieval.search.engine import search
from ...retrieval.search.results import SearchResult
from ..hints import rewriter
from ..llm import language_model
from ..verify.paraphrase import in_english
from .quoting import quote
from .results import Answer, Sentence
from .writing import write_answer

LONGEST_QUESTION = 2000
SHOWN_TO_MODEL = 5
MOST_QUOTED = 3
NEARLY_AS_GOOD = 0.25  # of the best clause's odds; scores themselves crowd below 1
MOST_CASES = 2
DOUBTFUL = 0.8

# Chinese, then English.
WORDS = {
    "insufficient": ("信息不足：", "Insufficient information (信息不足): "),
    "no_rules": (
        "{day}没有可查的现行制度或产品文件。请先导入相关文件。",
        "no policy or product document is in force on {day}. Ingest the relevant documents.",
    ),
    "no_clause": (
        "{day}有效的制度和产品文件中，没有条款回答“{question}”。请补充相关文件，或说明具体的产品和情形。",
        "no clause in force on {day} answers “{question}”. "
        "Add the document that covers it, or name the product and the situation.",
    ),
    "rule": ("{citation}：“{text}”", "{citation}: “{text}”"),
    "amended": ("此条已被修改，原文为", "Amended since; it read "),
    "scan": ("（扫描件识别，请核对原件）", " (read from a scan: check the original)"),
    "cases": ("参考案例（仅供参考，不是规定）：", "Past cases (for reference only, not rules): "),
}


def ask(
    library: Library,
    question: str,
    as_of: date | None = None,
    filters: Iterable[Condition] = (),
    cases: bool = True,
) -> Answer:
    """Quotes the deciding clauses. A configured model may reword them, under the verifier."""
    question, day, filters = question.strip(), as_of or date.today(), list(filters)
    if not 0 < len(question) <= LONGEST_QUESTION:
        raise InvalidInput(f"Ask a question of 1 to {LONGEST_QUESTION:,} characters.")
    words = {key: both[in_english(question)] for key, both in WORDS.items()}
    found = search(
        library,
        question,
        collections=BINDING,
        top=SHOWN_TO_MODEL,
        as_of=day,
        filters=filters,
        rewriter=rewriter(library.settings),
    )
    if not (found.answerable and found.hits):
        any_rules = any(library.in_force(each, day, filters) for each in BINDING)
        gap = words["no_clause" if any_rules else "no_rules"].format(day=day, question=question)
        missing = " ".join([gap, *found.notes])
        return Answer(
            answer=words["insufficient"] + missing,
            mode="insufficient",
            missing=missing,
            nearest=tuple(found.hits[:MOST_QUOTED]),
            as_of=day,
        )
    written: list[Sentence] = []
    notes: list[str] = []
    if model := language_model(library.settings):
        hits = [hit for hit in with_amendments(library, found.hits) if not hit.amendments]
        written, notes = write_answer(library, model, question, hits, day)
    if written:
        by_ref = {hit.ref: hit for hit in hits}
        cited = list({each.ref: by_ref[each.ref] for each in written}.values())
        sentences = written
        lines = [f"{each.text} [{cited.index(by_ref[each.ref]) + 1}]" for each in written]
    else:
        cited = with_amendments(library, _deciding(found))
        wording = found.rewrite.text
        sentences = [Sentence(text=quote(wording, hit), ref=hit.ref) for hit in cited]
        lines = [_line(words, n, hit, sentences[n - 1]) for n, hit in enumerate(cited, 1)]
    references = _cases(library, question, day, filters) if cases else []
    if references:
        lines.append(words["cases"] + " ".join(f"《{hit.document}》" for hit in references))
    return Answer(
        answer="\n".join(lines),
        citations=tuple(cited),
        mode="written" if written else "quoted",
        sentences=tuple(sentences),
        references=tuple(references),
        notes=(*found.notes, *notes),
        as_of=day,
    )


def _deciding(found: SearchResult) -> list[Hit]:
    best, *others = found.hits[:MOST_QUOTED]
    return [best, *(hit for hit in others if _odds(hit) >= NEARLY_AS_GOOD * _odds(best))]


def _odds(hit: Hit) -> float:
    return hit.score / max(1 - hit.score, 1e-6)


def with_amendments(library: Library, hits: Sequence[Hit]) -> list[Hit]:
    """Each clause after the passages that amend it, the latest first."""
    ordered: dict[str, Hit] = {}
    for hit in hits:
        for amendment in sorted(hit.amendments, key=lambda a: a.effective or date.min)[::-1]:
            with suppress(YijuError):
                ordered.setdefault(amendment.ref, library.resolve(amendment.ref))
        ordered.setdefault(hit.ref, hit)
    return list(ordered.values())


def _line(words: dict[str, str], number: int, hit: Hit, quoted: Sentence) -> str:
    rule = words["rule"].format(citation=hit.citation, text=quoted.text)
    amended = words["amended"] if hit.amendments else ""
    return f"[{number}] {amended}{rule}{words['scan'] if hit.confidence < DOUBTFUL else ''}"


def _cases(library: Library, question: str, day: date, filters: list[Condition]) -> list[Hit]:
    if not library.in_force(Collection.CASE, day, filters):
        return []
    found = search(library, question, collections=[Collection.CASE], as_of=day, filters=filters)
    each_case = {hit.version: hit for hit in reversed(found.hits)}
    best = sorted(each_case.values(), key=lambda hit: -hit.score)
    return best[:MOST_CASES] if found.answerable else []
