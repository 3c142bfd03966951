"""Writing a report to a file, for the app and the command line alike."""

from pathlib import Path

from db.errors import GuestlensError
from db.files import written_whole
from db.progress import Progress, silent
from db.workspace import Workspace
from gui.queries.extract import Extract
from gui.queries.scope import Scope
from gui.reports.content import gather_report, named_scope


def write_report(
    workspace: Workspace,
    scope: Scope,
    path: Path,
    progress: Progress = silent,
    area: str | None = None,
) -> str:
    """Write the format that the suffix names, whole or not at all, and return the report's title.

    A scope without a label is narrowed to the `area` of that name, if one is given.
    """
    if path.suffix.lower() not in (".pdf", ".xlsx"):
        raise GuestlensError(
            f"The name {path.name} does not tell the format. End it in .pdf or .xlsx."
        )
    progress("Gathering the figures")
    with Extract(workspace.folder).read() as connection:
        report = gather_report(
            connection, scope if scope.label else named_scope(connection, scope, area)
        )
    progress(f"Writing {path.name}")
    if path.suffix.lower() == ".pdf":
        from gui.reports.pdf import as_pdf

        content = as_pdf(report)
    else:
        from gui.reports.workbook import as_workbook

        content = as_workbook(report)
    try:
        with written_whole(path) as unfinished:
            unfinished.write_bytes(content)
    except OSError as error:
        raise GuestlensError(
            f"Cannot write {path} ({error.strerror}). "
            "Check the folder, and close the file if it is open."
        ) from error
    return report.title
