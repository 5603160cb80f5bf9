"""One claim against some passages. Code goes first; models are asked only about what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...retrieval.models import Models
from .align import Match, align
from .claims import Statement
from .copies import is_quoted
from .doubts import with_doubts
from .findings import Finding
from .grounds import unknown_product
from .mismatch import mismatches
from .odds import CONTRADICTS, SUPPORTS, chance
from .paraphrase import in_english, pair
from .passages import Passage
from .results import ParaphraseJudge
from .rulings import Ruling
from .signals import signals

RELATED = 0.35  # the coverage below which a provision is about something else
COVERED = 0.6  # and below which it cannot be what a claim in its own language says
RERANKED = 4
CLOSE = 0.4  # a provision further than this behind the best is not worth reranking
RELEVANCE = 0.07  # what one unit of the reranker's logit adds to a provision's score
COPY_RELEVANCE = 8.0  # the logit that a near copy is taken to have
SURE = 0.5
SUPPORTED = 0.45  # the fit counts runners-up as failures too, which sets its odds low
DENIED = 0.95  # an NLI contradiction that no other signal outweighs


@dataclass(frozen=True)
class Judge:
    models: Models
    paraphrase: ParaphraseJudge | None = None

    def decide(self, claim: Statement, passages: Sequence[Passage]) -> Ruling:
        matches = align(claim, passages)
        if not matches or max(match.coverage for match in matches) < RELATED:
            return Ruling("insufficient", Finding("no_clause"), 0.9)
        ruling = _by_code(claim, matches)
        if not ruling:
            match, relevance = matches[0], COPY_RELEVANCE
            if not _near_copy(matches):
                match, relevance = self._most_relevant(claim, matches)
            ruling = self._weigh(claim, match, relevance, matches)
        if ruling.match and ruling.match.hit and ruling.match.hit.amendments:
            return self._as_amended(claim, ruling.match, passages)
        return with_doubts(claim, ruling, matches)

    def _most_relevant(self, claim: Statement, matches: list[Match]) -> tuple[Match, float]:
        close = [m for m in matches[:RERANKED] if m.score > matches[0].score - CLOSE]
        if in_english(claim.text) != in_english(close[0].provision.text):
            close = matches  # across languages the words say little
        texts = [f"{m.hit.document[-12:] if m.hit else ''} {m.provision.text[:240]}" for m in close]
        logits = map(float, self.models.reranker.logits(claim.whole, texts))
        scored = zip(close, logits, strict=True)
        best, logit = max(scored, key=lambda row: row[0].score + RELEVANCE * row[1])
        return _best_limb(claim, best, matches), logit

    def _weigh(
        self, claim: Statement, match: Match, relevance: float, matches: list[Match]
    ) -> Ruling:
        found = mismatches(claim, match)
        if (
            found
            and (
                match.figures.absent
                or match.figures.first("unsure")
                or unknown_product(claim, match)
            )
            and not found[0].contradicts
        ):
            return Ruling("insufficient", found[0], 0.7, match)
        doubt = found[0] if found and not found[0].contradicts else None
        found = [] if doubt else found
        seen = signals(claim, match, matches)
        entails = denies = 0.0
        asked = not (seen["applied"] or (found and match.figures.pairs))
        if asked:  # the model cannot do sums
            entails, _, denies = map(float, self.models.nli.probabilities([pair(claim, match)])[0])
        seen |= {"relevance": relevance / 10, "mismatch": float(bool(found))}
        seen["doubt"] = float(bool(doubt))
        seen |= {"entails": entails, "denies": denies, "certain": float(entails > 0.99)}
        grounded = not (found or doubt) and (match.coverage >= COVERED or bool(seen["translated"]))
        # A word that the provision lacks, and that the model finds no ground for either.
        grounded = grounded and not (
            asked
            and not match.figures.pairs
            and entails < 0.05
            and seen["lacking"] >= 0.5
            and seen["precision"] >= 0.6
        )
        support = chance(SUPPORTS, seen) if grounded and denies < DENIED else 0.0
        if support >= SUPPORTED:
            return Ruling("supported", Finding("paraphrase"), support, match)
        denial = chance(CONTRADICTS, seen)
        if found and found[0].code == "quantity" and _same_measure(match, seen):
            denial = max(denial, 0.8)
        # English legal syntax nests too deeply for the grammar to have the last word.
        firm = found and not (asked and in_english(match.provision.text))
        if denial >= SURE and (firm or denies > 0.5):
            return Ruling("contradicted", found[0] if found else Finding("meaning"), denial, match)
        if (
            support >= 0.1
            and self.paraphrase
            and self.paraphrase(match.provision.text, claim.whole)
        ):
            return Ruling("supported", Finding("paraphrase"), SURE, match)
        return Ruling(
            "insufficient", doubt or Finding("unproven"), max(SURE, 1 - support - denial), match
        )

    def _as_amended(self, claim: Statement, old: Match, passages: Sequence[Passage]) -> Ruling:
        """The latest amendment has the say. The old words alone support nothing."""
        assert old.hit
        latest = max(old.hit.amendments, key=lambda amendment: str(amendment.effective or ""))
        stored = [passage for passage in passages if passage.hit and passage.hit.ref == latest.ref]
        notice = stored[0] if stored else Passage(latest.text, latest.citation)
        new = self.decide(claim, [replace(notice, amends=old.passage)])
        note = Finding("amended", latest.citation, old.passage.citation)
        if new.verdict != "insufficient":
            return replace(new, others=(old,), notes=(note,))
        return Ruling("insufficient", note, 0.6, old)


def _by_code(claim: Statement, matches: list[Match]) -> Ruling | None:
    """A quotation, or a near copy with a fault in it, needs no model."""
    for match in matches:
        fits = match.fit > matches[0].fit - 0.1 and not match.features["unnamed"]
        if fits and is_quoted(claim, match.provision) and not match.swaps:
            return Ruling("supported", Finding("quoted"), 0.99, match)
    if _near_copy(matches) and (found := mismatches(claim, matches[0])):
        if found[0].contradicts:
            return Ruling("contradicted", found[0], 0.97, matches[0])
        return Ruling("insufficient", found[0], 0.7, matches[0])
    return None


def _same_measure(match: Match, seen: dict[str, float]) -> bool:
    """Every word is there, and the two limits point the same way."""
    whole = min(seen["measured"], match.coverage) >= 0.85 and not seen["drops_limit"]
    return whole and bool(match.features["direction"]) and not (match.swaps or seen["unnamed"])


def _near_copy(matches: list[Match]) -> bool:
    best = matches[0]
    copied = best.coverage >= 0.99 and best.features["pairs"] >= 0.85
    return copied and best.fit >= max(match.fit for match in matches)


def _best_limb(claim: Statement, best: Match, matches: list[Match]) -> Match:
    """Within a clause the words alone choose: a figure moved from the next limb must not."""
    limbs = [match for match in matches if match.passage is best.passage]
    if best.figures.restated:
        fittest = max((limb for limb in limbs if limb.figures.pairs), key=lambda limb: limb.fit)
        if fittest.fit > best.fit + 0.02:
            return fittest
    if mismatches(claim, best):
        equals = (limb for limb in limbs if limb.fit > best.fit - 0.04)
        return next((limb for limb in equals if not mismatches(claim, limb)), best)
    return best
