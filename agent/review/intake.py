"""What was handed in, checked before anything is stored."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from ...ingest import limits
from ...ingest.sources import Source, uploaded
from ...retrieval.errors import Conflict, InvalidInput
from ...retrieval.settings import Settings
from ..rules.dossier import Application
from .form import read_form
from .state import File

MOST_FILES = 300
MOST_BYTES = 2**30

# A file on disk from `ingest.sources.walk`, or the name and bytes of an upload.
Upload = Source | tuple[str, bytes]


@dataclass(slots=True)
class Intake:
    form: Application | None
    files: list[File]
    data: dict[str, bytes]  # by hash


def take_in(uploads: Iterable[Upload], settings: Settings) -> Intake:
    intake, size = Intake(None, [], {}), 0
    for upload in uploads:
        for source in [upload] if isinstance(upload, Source) else uploaded(*upload):
            data = source.read()
            limits.check_size("The application", size := size + len(data), MOST_BYTES)
            if (sha256 := hashlib.sha256(data).hexdigest()) in intake.data:
                continue
            if len(intake.files) == MOST_FILES:
                raise InvalidInput(f"An application may have {MOST_FILES} files at most.")
            if form := read_form(source.name, data, settings):
                intake.form = _agreeing(intake.form, form)
            intake.data[sha256] = data
            kind = "form" if form else None
            intake.files.append(File(name=source.name, sha256=sha256, round=0, kind=kind))
    if not intake.files:
        raise InvalidInput("There are no files in the application.")
    return intake


def amended(old: Application, new: Application) -> Application:
    """A later form corrects the fields that it fills in, but cannot change whose case it is."""
    for field in ("customer", "id_number"):
        before, after = getattr(old, field), getattr(new, field)
        if before and after and before != after:
            raise Conflict(f"The new form has another {field}. Submit it as a new application.")
    filled = {field: value for field, value in new if value is not None}
    return old.model_copy(update=filled | {"sources": old.sources | new.sources})


def _agreeing(first: Application | None, second: Application) -> Application:
    if first is None:
        return second
    for field in first.sources.keys() & second.sources.keys():
        if getattr(first, field) != getattr(second, field):
            names = f"{first.sources[field].file} and {second.sources[field].file}"
            raise InvalidInput(f"The forms {names} differ in {field}. Give one application.")
    return amended(first, second)
