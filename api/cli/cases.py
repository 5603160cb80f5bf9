"""`yiju cases`: the review queue, supplements, decisions, filing and erasure."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .output import Json, print_json, say
from .review import Files, Language, Out, Password, open_cases, show_case, stop_at_once

app = typer.Typer(name="cases", help="List, show, supplement, decide, file and erase cases.")


Id = Annotated[str, typer.Argument(metavar="CASE", help="A case's id, or `last` for the newest.")]
Customer = Annotated[str | None, typer.Option(help="Only this customer's.")]
Status = Annotated[str | None, typer.Option(help="Such as awaiting_decision or handed_over.")]
Limit = Annotated[int, typer.Option(min=1)]


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context,
    status: Status = None,
    customer: Customer = None,
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    if context.invoked_subcommand is None:
        list_cases(status, customer, limit, as_json)


@app.command("list")
def list_cases(
    status: Status = None, customer: Customer = None, limit: Limit = 50, as_json: Json = False
) -> None:
    """Newest first."""
    cases = open_cases()
    found, counts = cases.find(status, customer, limit), cases.counts()
    if as_json:
        print_json({"cases": found, "counts": counts})
        return
    for case in found:
        outcome = f"{case.status} {case.decision or ''}"
        who = " ".join(filter(None, [case.customer, case.applicant, case.product]))
        amount = f"{case.amount:,}" if case.amount else ""
        advised, day = case.recommendation or "", case.created.astimezone().date()
        say(f"{case.id}  {day}  {outcome:20}{advised:15}{who} {amount}")
    totals = ", ".join(f"{count} {name}" for name, count in counts.items())
    say(totals or "No cases yet. Review one with `yiju review FOLDER`.")


@app.command()
def show(case: Id, language: Language = None, out: Out = None, as_json: Json = False) -> None:
    """A case's report, which is also written as HTML, Word and JSON."""
    show_case(open_cases(), _id(case), as_json, out, language)


@app.command()
def supplement(
    case: Id, paths: Files, password: Password = None, out: Out = None, as_json: Json = False
) -> None:
    """Add materials or a corrected form, and review the case again."""
    from ...ingest.sources import walk

    stop_at_once()
    cases = open_cases()
    done = cases.supplement(_id(case), walk(paths), wait=True, password=password)
    show_case(cases, done.id, as_json, out)


@app.command()
def decide(
    case: Annotated[str, typer.Argument(metavar="CASE")],
    outcome: Literal["approve", "reject"],
    reason: Annotated[str, typer.Option(help="Needed unless it is what was recommended.")] = "",
    revision: Annotated[int | None, typer.Option(help="Refuse if the case changed since.")] = None,
    as_json: Json = False,
) -> None:
    """Record your decision, under the name you are signed in with. It is final."""
    done = open_cases().decide(case, outcome, reason, revision)
    if as_json:
        print_json({"case": done.id, "status": done.status, "decision": done.decision})
    else:
        say(f"{done.id}: {outcome} recorded.")


@app.command()
def file(case: Id, as_json: Json = False) -> None:
    """Add a decided case, masked, to the case collection."""
    done = open_cases().file(_id(case))
    if as_json:
        print_json({"case": done.id, "document": done.filed})
    else:
        say(f"{done.id} is filed as case:{done.filed}.")


@app.command()
def original(
    case: Id,
    name: Annotated[str, typer.Argument(help="The file's name, or the start of its hash.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="Where to write it.")],
    as_json: Json = False,
) -> None:
    """Decrypt one file as it was handed in. This is audited."""
    from ...retrieval.errors import NotFound
    from ...retrieval.files import write_whole

    cases = open_cases()
    held = cases.get(_id(case))
    found = [each for each in held.files if each.name == name or each.sha256.startswith(name)]
    if len(found) != 1:
        files = ", ".join(f"{each.name} ({each.sha256[:8]})" for each in held.files)
        raise NotFound(f"{name!r} names {len(found)} files of the case. It has {files}.")
    write_whole(out, cases.original(held.id, found[0].sha256)[1])
    (print_json({"file": out}) if as_json else say(f"Wrote {out}."))


@app.command()
def erase(
    case: Annotated[str | None, typer.Argument(metavar="[CASE]")] = None,
    customer: Annotated[str | None, typer.Option(help="Every case of this customer.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Destroy an applicant's files and all that was derived from them. The audit log stays."""
    if bool(case) == bool(customer):
        raise typer.BadParameter("Give a case or --customer.")
    cases = open_cases()
    ids = [case] if case else [each.id for each in cases.find(customer=customer, limit=None)]
    if ids and not yes:
        typer.confirm(f"Erase {', '.join(ids)} for good?", abort=True, err=True)
    for each in ids:
        cases.erase(each)
    (print_json({"erased": ids}) if as_json else say(f"Erased {', '.join(ids) or 'nothing'}."))


def _id(case: str) -> str:
    newest = open_cases().find(limit=1) if case == "last" else []
    return newest[0].id if newest else case
