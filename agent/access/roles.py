"""What each role may do."""

from typing import Literal

from ...retrieval.errors import InvalidInput

Role = Literal["reader", "engineer", "reviewer", "auditor", "admin"]
Permission = Literal[
    "read",
    "curate",
    "feedback",
    "cases",
    "submit",
    "decide",
    "erase",
    "originals",
    "audit",
    "monitor",
    "keys",
]

MEANINGS: dict[Permission, str] = {
    "read": "search, verify, ask and read documents",
    "curate": "upload, correct, retire or delete documents",
    "feedback": "work on the feedback queue",
    "cases": "read cases and tickets",
    "submit": "submit applications, look customers up or file tickets",
    "decide": "decide a case or a ticket",
    "erase": "erase a case",
    "originals": "open an applicant's original files",
    "audit": "read the audit log",
    "monitor": "read the server's metrics",
    "keys": "manage keys",
}

# An admin runs the system and takes no part in lending: it neither decides nor sees originals.
GRANTS: dict[Role, tuple[Permission, ...]] = {
    "reader": ("read",),
    "engineer": ("read", "curate", "feedback", "monitor"),
    "reviewer": ("read", "feedback", "cases", "submit", "decide", "originals"),
    "auditor": ("read", "cases", "audit", "monitor"),
    "admin": ("read", "curate", "feedback", "cases", "submit", "erase", "audit", "monitor", "keys"),
}


def role_named(name: str) -> Role:
    for role in GRANTS:
        if role == name.strip().lower():
            return role
    raise InvalidInput(f"{name!r} is not one of {', '.join(GRANTS)}.")
