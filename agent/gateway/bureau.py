"""A bureau query marks the applicant's record: it needs consent, and must happen only once.

Both are kept in the audit log, where they outlive a crash and cannot be backdated.
"""

from datetime import UTC, datetime, timedelta
from typing import Any

from ...retrieval.errors import InvalidInput
from ..audit.log import AuditLog
from .channel import Channel
from .records import Fault, Party


class Consents:
    def __init__(self, log: AuditLog, days: int) -> None:
        self._log = log
        self._lasts = timedelta(days=days)

    def give(self, party: Party, evidence: str, actor: str, case: str) -> None:
        if not evidence.strip():
            raise InvalidInput("A consent needs its evidence, such as the signed form's hash.")
        subject = self._subject(party)
        # A resumed case shows the same form again, which neither renews nor undoes a withdrawal.
        paper = self._log.pseudonym(f"{case}\n{evidence}")
        if all(old.data.get("paper") != paper for old in self._log.records(subject, "consent")):
            self._log.record(
                "consent.given", subject, actor, case=case, evidence=evidence, paper=paper
            )

    def withdraw(self, party: Party, actor: str) -> None:
        self._log.record("consent.withdrawn", self._subject(party), actor)

    def holds(self, party: Party) -> bool:
        history = list(self._log.records(self._subject(party), "consent"))
        if not history or history[-1].kind != "consent.given":
            return False
        return datetime.now(UTC) - history[-1].at <= self._lasts

    def _subject(self, party: Party) -> str:
        if not (party.id_number or party.customer):
            raise InvalidInput("A consent needs the applicant's ID number or customer number.")
        return self._log.pseudonym(party.id_number or party.customer)


class Write:
    """One request, over however many attempts and processes."""

    def __init__(self, log: AuditLog, request_id: str, query: dict[str, str], case: str) -> None:
        self._log, self._query, self._case = log, query, case
        # Bound to the party, so that an id used twice never fetches another person's report.
        self.id = log.pseudonym(f"{request_id}\n{query.get('id_number') or query['customer']}")
        history = list(log.records(self.id, "write"))
        delivered = history and history[-1].kind != "write.undelivered"
        self._answered = any(record.kind == "write.answered" for record in history)
        # The source that may have carried it out. No other may be asked meanwhile.
        self.sent_to: str | None = history[-1].data["source"] if delivered else None

    def attempt(self, channel: Channel) -> Any:
        endpoint = channel.endpoint
        if self.sent_to:
            done, record = endpoint.status(self.id)
            if done:
                return record
            if self._answered:
                raise Fault("refused", "It ran this query before, and no longer has the result.")
        self._note("write.sent", channel)
        self.sent_to = channel.source.name
        try:
            record = endpoint.query(self._query, self.id)
        except Fault as fault:
            if fault.undelivered:
                self._note("write.undelivered", channel)
                self.sent_to = None
            raise
        self._note("write.answered", channel)
        return record

    def _note(self, kind: str, channel: Channel) -> None:
        self._log.record(kind, self.id, source=channel.source.name, case=self._case)
