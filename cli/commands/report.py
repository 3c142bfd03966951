"""`guestlens report`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from cli.console import ForceOption, WorkspaceOption, refuse_to_replace, say, workspace_at
from db.errors import GuestlensError

app = typer.Typer()
_DAY = ["%Y-%m-%d"]


@app.command()
def report(
    file: Annotated[Path, typer.Argument(help="The .pdf or .xlsx file to write.")],
    place: Annotated[str | None, typer.Option(help="A place's name or id.")] = None,
    area: Annotated[
        str | None, typer.Option(help="A district, city, region, country or postal code.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Only hotels, or only restaurants.")] = None,
    since: Annotated[datetime | None, typer.Option(formats=_DAY, help="The first day.")] = None,
    until: Annotated[datetime | None, typer.Option(formats=_DAY, help="The last day.")] = None,
    source: Annotated[str | None, typer.Option(help="Such as booking or tripadvisor.")] = None,
    language: Annotated[str | None, typer.Option(help="A language's code, such as it.")] = None,
    traveller: Annotated[
        str | None, typer.Option(help="business, couple, family, friends or solo.")
    ] = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a report on a place, an area or the whole workspace, as PDF or Excel."""
    from etl.merging import find_place
    from etl.pipeline import refresh
    from gui.queries.scope import Scope
    from gui.reports.writing import write_report

    if place and area:
        raise GuestlensError("A report is on one place or one area. Leave out --place or --area.")
    refuse_to_replace(file, force)
    opened = workspace_at(workspace)
    refresh(opened, say)
    source, language, traveller, kind = (
        word and word.strip().lower() for word in (source, language, traveller, kind)
    )
    filters = Scope(
        since.date() if since else None,
        until.date() if until else None,
        source,
        language,
        traveller,
        kind,
    )
    scope = filters.at("", find_place(opened, place)) if place else filters
    print(f"Wrote the report on {write_report(opened, scope, file, say, area)} to {file}.")
