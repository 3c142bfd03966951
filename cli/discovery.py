"""Finding the commands."""

import importlib
import pkgutil

import typer


def add_commands(parent: typer.Typer, package: str) -> None:
    """Give `parent` the commands of the Typer `app` in each module of a package."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        parent.add_typer(importlib.import_module(module.name).app)
