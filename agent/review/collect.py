"""Read a case's files and ask the outside sources, all at once."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from pydantic import TypeAdapter

from ...ingest.ocr.cache import forget
from ...retrieval.errors import YijuError
from ...retrieval.settings import Settings
from ..gateway.gateway import Gateway
from ..gateway.records import Lookup, Party
from ..materials.facts import Material, Statement
from ..materials.read import read_material
from ..materials.statements.cashflow import cashflow
from ..materials.statements.income import IncomePolicy
from ..rules.dossier import Dossier, Lookups
from .state import Case, File
from .vault import Vault

PASSWORD = "password"
READERS = 4
_MATERIAL: TypeAdapter[Material] = TypeAdapter(Material)

log = logging.getLogger(__name__)


def collect(case: Case, vault: Vault, gateway: Gateway, settings: Settings) -> Case:
    form = case.form
    person = Party(customer=case.customer, name=form.name or "", id_number=form.id_number or "")
    asked: dict[str, Future[Lookup[Any]]] = {}
    with ThreadPoolExecutor(READERS) as readers, ThreadPoolExecutor(5) as callers:
        reading = readers.map(lambda file: _read(file, case, vault, settings), case.files)
        if form.id_number:
            asked["account"] = callers.submit(gateway.account, person, case.id)
            asked["bureau"] = callers.submit(_bureau, gateway, person, case)
        files, found = zip(*reading, strict=True)
        dossier = _dossier(case, [material for material in found if material], settings)
        # The company may be named only by its licence.
        company, code = dossier.company()
        both = Party(**person.model_dump() | {"company": company, "credit_code": code})
        if form.id_number:
            asked["courts"] = callers.submit(gateway.courts, both, case.id)
        if code:
            asked["registry"] = callers.submit(gateway.registry, both, case.id)
            asked["tax"] = callers.submit(gateway.tax, both, case.id)
    lookups = Lookups(**{kind: future.result() for kind, future in asked.items()})
    case = case.model_copy(update={"files": files})
    return case.reviewed(dossier=dossier.model_copy(update={"lookups": lookups}))


def _bureau(gateway: Gateway, person: Party, case: Case) -> Lookup[Any]:
    if case.form.consent:
        evidence = f"form {case.form.sources['consent'].sha256}"
        gateway.consent(person, evidence, case.submitted_by, case.id)
    elif case.form.consent is False:
        gateway.withdraw_consent(person, case.submitted_by)  # one given earlier no longer stands
    # One request for the whole case, however often it is resumed or supplemented.
    return gateway.bureau(person, f"{case.id}:bureau", case.id)


def _read(file: File, case: Case, vault: Vault, settings: Settings) -> tuple[File, Material | None]:
    if file.kind == "form":
        return file, None
    # Kept, so that a supplement or a crash does not put a scan through OCR again.
    kept = f"{file.sha256}.facts"
    if vault.has(kept):
        material = _MATERIAL.validate_json(vault.get(kept))
    else:
        data = vault.get(file.sha256)
        password = vault.get(PASSWORD).decode() if vault.has(PASSWORD) else None
        try:
            material = read_material(file.name, data, settings, case.form.name, password)
        except YijuError as error:
            return file.model_copy(update={"problem": str(error)}), None
        except Exception as error:  # one odd file must not cost the case its report
            log.error("Reading %s of %s raised %s", file.sha256, case.id, type(error).__name__)
            return file.model_copy(update={"problem": f"{type(error).__name__} in a reader"}), None
        finally:
            forget(data, settings)  # the OCR cache is not encrypted
        if case.form.name:  # it decides which transfers are the applicant's own
            vault.put(kept, _MATERIAL.dump_json(material))
    return file.model_copy(update={"kind": material.kind, "problem": ""}), material


def _dossier(case: Case, materials: list[Material], settings: Settings) -> Dossier:
    statements = [material for material in materials if isinstance(material, Statement)]
    counted = settings.section(IncomePolicy).counts
    return Dossier(
        form=case.form,
        applied=case.form.date or case.created.astimezone().date(),
        materials=tuple(
            material.model_copy(update={"transactions": []})
            if isinstance(material, Statement)
            else material
            for material in materials
        ),
        cashflow=cashflow(statements, case.form.name, counted) if statements else None,
    )
