"""What the verifier is given besides text, and what it returns."""

from collections.abc import Callable
from datetime import date
from typing import Literal

from pydantic import computed_field

from ...retrieval.documents import Hit, Value

Verdict = Literal["supported", "contradicted", "insufficient"]
# Only `rules` certifies a statement about policy: the other two are the caller's own evidence.
Basis = Literal["rules", "facts", "passages"]

# Given a provision and a claim, says whether the claim follows; None when it cannot tell.
ParaphraseJudge = Callable[[str, str], bool | None]


class Fact(Value):
    """One sentence from an applicant's file, such as 申请人月均收入为20,000元."""

    text: str
    source: str = ""  # the file and place it was read from
    subject: str = ""  # the applicant's name, if statements may use it


class Claim(Value):
    """One assertion, judged. `text` is `start:end` of the text that was given."""

    text: str
    start: int
    end: int
    subject: str = ""  # what it leaves out and an earlier clause supplies
    verdict: Verdict
    reason: str  # in the claim's language
    code: str  # the kind of reason, for programs: `quantity`, `party`, `superseded`, ...
    confidence: float
    basis: Basis = "rules"
    evidence: tuple[Hit, ...] = ()  # the deciding clause first
    quote: str = ""  # the deciding span, word for word
    span: tuple[int, int] | None = None  # where `quote` stands in its clause, fact or passage
    citation: str = ""
    correction: str = ""  # the clause's own wording, when the claim is contradicted


class Verification(Value):
    claims: tuple[Claim, ...]
    basis: Literal["rules", "passages"] = "rules"
    as_of: date | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """Every claim must hold, and no claims is no pass."""
        verdicts = {claim.verdict for claim in self.claims}
        if "contradicted" in verdicts:
            return "contradicted"
        return "supported" if verdicts == {"supported"} else "insufficient"
