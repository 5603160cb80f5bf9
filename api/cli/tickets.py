"""`yiju tickets`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from .output import Json, open_base, print_json, say
from .showing import show_hit

if TYPE_CHECKING:
    from ...agent.assistant.tickets import Status, Ticket, Tickets

app = typer.Typer()
tickets = typer.Typer(rich_markup_mode=None)
app.add_typer(tickets, name="tickets")

Note = Annotated[str, typer.Option(help="Why.")]


@tickets.callback(invoke_without_command=True)
def pending(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Decided ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List the requests that the assistant filed, and decide them."""
    if context.invoked_subcommand:
        return
    found = _open().find(None if everything else "pending")
    if as_json:
        print_json({"tickets": found})
        return
    for ticket in found:
        say(_line(ticket))
    if not found:
        say("No tickets." if everything else "No pending tickets.")


@tickets.command()
def show(ticket: str, as_json: Json = False) -> None:
    """A ticket with its clauses."""
    _show(_open().get(ticket), as_json)


@tickets.command()
def approve(ticket: str, note: Note = "", as_json: Json = False) -> None:
    """Approve someone else's request. This carries nothing out."""
    _decide(ticket, "approved", note, as_json)


@tickets.command()
def refuse(ticket: str, note: Note = "", as_json: Json = False) -> None:
    """Refuse someone else's request."""
    _decide(ticket, "refused", note, as_json)


@tickets.command()
def withdraw(ticket: str, note: Note = "", as_json: Json = False) -> None:
    """Take back your own request."""
    _decide(ticket, "withdrawn", note, as_json)


def _open() -> Tickets:
    from ...agent.assistant.tickets import Tickets

    base = open_base()
    return Tickets(base.library, base.actor)


def _decide(ticket: str, status: Status, note: str, as_json: bool) -> None:
    _show(_open().decide(ticket, status, note), as_json)


def _line(ticket: Ticket) -> str:
    what = f"{ticket.id}  {ticket.status}  {ticket.operation}  {ticket.customer}"
    return f"{what}  by {ticket.requested_by}: {' '.join(ticket.request.split())}"


def _show(ticket: Ticket, as_json: bool) -> None:
    if as_json:
        print_json(ticket)
        return
    say(_line(ticket), bold=True)
    if ticket.decided_by:
        say(f"{ticket.status} by {ticket.decided_by}  {ticket.note}".rstrip())
    for hit in ticket.clauses:
        show_hit(hit)
