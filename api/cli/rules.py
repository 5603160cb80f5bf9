"""`yiju rules`: list the review rules, check them against policy, and replay them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .output import AsOf, Json, day, open_base, print_json, say

if TYPE_CHECKING:
    from ...agent.rules.rulebook import Rulebook

app = typer.Typer(
    name="rules", help="List, check and replay the review rules.", no_args_is_help=True
)

File = Annotated[
    Path | None,
    typer.Argument(exists=True, dir_okay=False, help="A rules file; the one in use if left out."),
]


@app.command()
def init(as_json: Json = False) -> None:
    """Copy the invented bank's rules into the home, to be edited."""
    from ...agent.rules.rulebook import SHIPPED
    from ...retrieval.errors import Conflict
    from ...retrieval.settings import Settings

    file = Settings.load().home / "rules.toml"
    if file.exists():
        raise Conflict(f"{file} is there already.")
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.write_bytes(SHIPPED.read_bytes())
    (print_json({"file": file}) if as_json else say(f"Wrote {file}."))


@app.command("list")
def list_rules(file: File = None, as_json: Json = False) -> None:
    """The rules, without the calculators' parameters."""
    rulebook = _load(file)
    if as_json:
        print_json({"version": rulebook.version, **rulebook.model_dump(exclude={"text"})})
        return
    for rule in rulebook.rules:
        only = f" ({', '.join(rule.products)})" if rule.products else ""
        say(f"{rule.id:26}{rule.severity:10}{rule.measure} {rule.condition}{only}  {rule.clause}")


@app.command()
def check(file: File = None, as_of: AsOf = None, as_json: Json = False) -> None:
    """Check every entry against its clause in force. Exits 1 if any is stale."""
    from ...agent.rules.grounds import check_rules, going_stale

    library, rulebook, on = open_base().library, _load(file), day(as_of)
    checked = list(check_rules(library, rulebook, on).values())
    stale, soon = [each for each in checked if each.stale], going_stale(library, rulebook, on)
    if as_json:
        found = {"checked": len(checked), "stale": stale, "going_stale": soon}
        print_json({"version": rulebook.version, **found})
    else:
        for grounds in (*stale, *soon):
            say(f"{grounds.id} {'is' if grounds in stale else 'will be'} stale", "yellow")
            say(f"  The rule: {grounds.quote}\n  {grounds.reason}")
        say(f"{len(checked) - len(stale)} of {len(checked)} entries fit their clauses in force.")
    raise typer.Exit(1 if stale else 0)


@app.command()
def replay(file: File = None, as_json: Json = False) -> None:
    """Show which past cases these rules would have turned. Changes nothing."""
    from .review import open_cases

    result = open_cases().replay(_load(file))
    if as_json:
        print_json(result)
        return
    for case in result.turned:
        decided = f"  (decided: {case.decision})" if case.decision else ""
        say(f"{case.case}  {case.before} -> {case.after}{decided}", bold=True)
        for change in case.changes:
            value = f", at {float(change.value):.6g}" if change.value else ""
            say(
                f"  {change.rule}: {change.before or 'passed'} -> {change.after or 'passed'}{value}"
            )
    say(f"{len(result.turned)} of {result.cases} cases would have turned.")


def _load(file: Path | None) -> Rulebook:
    from ...agent.rules.rulebook import load_rules, rules_file
    from ...retrieval.settings import Settings

    return load_rules(file or rules_file(Settings.load()))
