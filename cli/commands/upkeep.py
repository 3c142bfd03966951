"""`guestlens undo`, `merge`, `split`, `delete`, `backup`, `restore` and `rebuild`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, print_rows
from db.errors import GuestlensError

if TYPE_CHECKING:
    from db.workspace import Workspace

app = typer.Typer()

PlaceArgument = Annotated[str, typer.Argument(help="The place's id or name.")]
AnalyseOption = Annotated[bool, typer.Option(help="Bring the results up to date afterwards.")]


@app.command()
def undo(
    run_id: Annotated[
        str | None, typer.Argument(help="From the view `imports`. By default the latest.")
    ] = None,
    analyse: AnalyseOption = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Take back an import or a crawl."""
    from etl.removal import undo_import

    opened = workspace_at(workspace)
    origin, gone = undo_import(opened, run_id)
    _finish(opened, f"Took back {origin}: {gone:,} reviews removed.", analyse)


@app.command()
def merge(
    place: Annotated[str | None, typer.Argument(help="The place that keeps its name.")] = None,
    other: Annotated[str | None, typer.Argument(help="The place that joins it.")] = None,
    analyse: AnalyseOption = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Make two places one. With no places, list those that look like one."""
    from db.queries import run_sql
    from etl.merging import find_place, merge_places

    opened = workspace_at(workspace)
    if place is None:
        found = run_sql(opened, "from merge_suggestions order by name, place_id, other_place_id")
        print_rows(found.columns, found.rows, Format.table)
    elif other is None:
        raise GuestlensError("Merging needs two places. Name the other one too.")
    else:
        merge_places(opened, find_place(opened, place), find_place(opened, other))
        _finish(opened, f"{other} is now part of {place}.", analyse)


@app.command()
def split(
    place: PlaceArgument, analyse: AnalyseOption = True, workspace: WorkspaceOption = None
) -> None:
    """Part a merged place into its listings again."""
    from etl.merging import find_place, split_place

    opened = workspace_at(workspace)
    split_place(opened, find_place(opened, place))
    _finish(opened, f"Each listing of {place} is a place of its own again.", analyse)


@app.command()
def delete(
    place: PlaceArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    analyse: AnalyseOption = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Erase a place and its reviews for good."""
    from etl.merging import find_place
    from etl.removal import delete_place

    opened = workspace_at(workspace)
    place_id = find_place(opened, place)
    if not (yes or (sys.stdin.isatty() and typer.confirm(f"Erase {place} for good?", err=True))):
        raise GuestlensError("Nothing was deleted. Add --yes to erase the place for good.")
    gone = delete_place(opened, place_id)
    _finish(opened, f"Erased {place} and its {gone:,} reviews. Backups still have them.", analyse)


@app.command()
def backup(
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder. By default one in the workspace.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Copy the workspace to a folder."""
    from db.backups import back_up

    print(back_up(workspace_at(workspace), folder))


@app.command()
def restore(
    folder: Annotated[Path, typer.Argument(help="A folder made by guestlens backup.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Put a backup in the warehouse's place."""
    from db import backups
    from db.workspace import Workspace

    replaced = backups.restore(Workspace(workspace, on_wait=say), folder)
    print(f"Restored {folder}. The warehouse that it replaced is in {replaced}.")


@app.command()
def rebuild(analyse: AnalyseOption = True, workspace: WorkspaceOption = None) -> None:
    """Make every view and result anew from the stored reviews."""
    from etl import warehouse

    opened = workspace_at(workspace)
    with opened.alone(), opened.write() as connection:
        warehouse.rebuild(connection)
    _finish(opened, "Rebuilt the warehouse.", analyse)


def _finish(workspace: "Workspace", message: str, analyse: bool) -> None:
    print(message, flush=True)
    if analyse:
        from etl.pipeline import refresh

        say_notes(refresh(workspace, say))
