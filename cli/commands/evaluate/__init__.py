"""`guestlens evaluate`, with one module per method."""

import typer

from cli.discovery import add_commands

_methods = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
add_commands(_methods, __name__)

app = typer.Typer()
app.add_typer(_methods, name="evaluate", help="Measure a method on the workspace's own reviews.")
