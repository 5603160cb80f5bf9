"""Chat and the audit log, on the invented sources with no language model."""

from pathlib import Path

from ...agent.assistant.assistant import Assistant
from ...agent.audit.log import AuditLog, Event
from ...agent.gateway.config import use_invented
from ...agent.knowledge_base import KnowledgeBase
from .. import routing
from .timing import command_seconds, median_ms, seconds

RECORDS = 100_000


def measure(data: Path, scratch: Path) -> dict[str, float]:
    with KnowledgeBase.open(scratch) as base:
        use_invented(base.settings)
        assistant, log = Assistant(base.library), AuditLog(base.settings)
        step = Event(kind="case.step", subject="LN-23456789AB", data={"step": "screening"})
        messages = Path(routing.__file__).parent / "data" / "routing"
        return {
            "first_message_s": seconds(lambda: assistant.send("你好")),
            "route_ms": routing.evaluate(messages, settings=base.settings).median_ms,
            "chat_look_up_ms": median_ms(assistant.send, ["C002有没有逾期"] * 30),
            "chat_command_s": command_seconds(scratch, "chat", "C002有没有逾期"),
            "audit_append_ms": median_ms(log.append, [[step]] * 100),
            "audit_append_20_ms": median_ms(log.append, [[step] * 20] * 100),
            "audit_fill_100k_s": seconds(lambda: log.append([step] * RECORDS)),
            "audit_verify_100k_s": seconds(log.verify),
        }
