"""`guestlens collect` and `guestlens demo`."""

import threading
import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at

if TYPE_CHECKING:
    from crawler.launch import Crawl
    from db.workspace import Workspace

app = typer.Typer()

_SECONDS_BETWEEN_REPORTS = 3
_INTERRUPTED = 130


def _day(help: str) -> typer.models.OptionInfo:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help)


@app.command()
def collect(
    urls: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="URL...",
            help="Places, listings, files of addresses, or Booking.com destinations.",
        ),
    ] = None,
    since: Annotated[datetime | None, _day("Only reviews from this day on.")] = None,
    until: Annotated[datetime | None, _day("Only reviews up to this day.")] = None,
    language: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Only these languages, such as en,it.")
    ] = None,
    max_places: Annotated[int | None, typer.Option(metavar="N", help="At most N places.")] = None,
    max_reviews: Annotated[
        int | None, typer.Option(metavar="N", help="Only each place's N newest reviews.")
    ] = None,
    delay: Annotated[float, typer.Option(metavar="SECONDS", help="Between two requests.")] = 2,
    gaps: Annotated[
        bool, typer.Option("--gaps", help="Only places that an earlier crawl left incomplete.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Read every page again, for later votes and replies.")
    ] = False,
    reparse: Annotated[
        bool, typer.Option("--reparse", help="Read the pages kept after a change of layout.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Crawl places or listings, load their reviews, and analyse them."""
    from crawler.launch import reparse_kept, start_crawl
    from crawler.options import CrawlOptions
    from etl.pipeline import refresh

    options = CrawlOptions(
        since=since.date() if since else None,
        until=until.date() if until else None,
        languages=tuple(language or ()),
        max_places=max_places,
        max_reviews=max_reviews,
        delay=delay,
        gaps_only=gaps,
        again=again,
    )
    opened = workspace_at(workspace)
    if reparse:
        read, left = reparse_kept(opened)
        print(f"Kept pages: {read:,} read, {left:,} still unreadable.")
        say_notes(refresh(opened, say))
    if urls or gaps or not reparse:
        raise typer.Exit(_follow(opened, start_crawl(opened, urls or [], options)))


@app.command()
def demo(
    window: Annotated[bool, typer.Option(help="Open the app at the end.")] = True,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Show these reviews on the demo sites.")
    ] = None,
    fault: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=NUMBER", help="Make the sites misbehave, as in failing=0.1."),
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Only run the sites, and print their addresses.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Crawl two local sites of invented places, analyse them, and open the app."""
    from crawler.demo.faults import Faults
    from crawler.launch import start_demo
    from db.workspace import default_folder

    faults, rows = Faults.from_switches(fault or []), None
    if table:
        from etl.importing import read_reviews

        rows = read_reviews(table)
    if serve:
        from crawler.demo.server import DemoSites

        with DemoSites(rows, faults) as sites:
            print("\n".join(sites.start_urls()), flush=True)
            say("The demo sites are running. Press Ctrl-C to stop them.")
            while True:
                time.sleep(60)
    opened = workspace_at(workspace or default_folder(f"demo-{table.stem}" if table else "demo"))
    say(f"Crawling the demo sites, which show {table.name if table else 'invented reviews'}")
    code = _follow(opened, start_demo(opened, rows, faults))
    print(f"The demo's workspace is {opened.folder}", flush=True)
    if window and code != _INTERRUPTED:
        from gui.launch import run_app

        code = run_app(opened.folder) or code
    raise typer.Exit(code)


def _follow(workspace: "Workspace", crawl: "Crawl") -> int:
    """Show a crawl to its end, and return the exit code."""
    from etl.pipeline import follow

    threading.Thread(target=_show_progress, args=(crawl,), daemon=True).start()
    try:
        notes = follow(workspace, crawl.running, say)
    except KeyboardInterrupt:
        crawl.stop()
        say(f"Stopped after {crawl.outcome().summary()}. The same command resumes there.")
        return _INTERRUPTED
    outcome = crawl.outcome()
    say_notes([*outcome.messages, *notes])
    print(f"Collected {outcome.summary()}.", flush=True)
    for problem in outcome.problems:
        say(problem)
    return 1 if outcome.problems else 0


def _show_progress(crawl: "Crawl") -> None:
    shown = crawl.progress().summary()
    while crawl.running():
        if shown != (summary := crawl.progress().summary()):
            say(f"Collecting: {(shown := summary)}")
        time.sleep(_SECONDS_BETWEEN_REPORTS)
