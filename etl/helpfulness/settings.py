"""What users choose about helpfulness. The defaults are in the mart `helpfulness_settings`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.settings import changing, setting, store_setting

METHODS = ("default", "paper")
_MOST_VOTES = 1_000_000


@dataclass(frozen=True)
class Settings:
    method: str
    fewest_votes: int
    h_ratio_above: float
    vector_files: dict[str, Path]
    """By language code, the fastText file to use in place of vectors trained on the reviews."""


def read_settings(connection: Connection) -> Settings:
    [(method, fewest_votes, h_ratio_above)] = connection.execute(
        "select method, fewest_votes, h_ratio_above from helpfulness_settings"
    ).fetchall()
    files = {code: Path(file) for code, file in setting(connection, "vector_files", {}).items()}
    return Settings(method, fewest_votes, h_ratio_above, files)


def change_settings(
    workspace: Workspace,
    *,
    method: str | None = None,
    fewest_votes: int | None = None,
    h_ratio_above: float | None = None,
    vector_files: Mapping[str, Path | None] | None = None,
) -> None:
    """Change what is given. Labels follow at once, and scores with the next refresh.

    A language whose vector file is None goes back to vectors trained on its reviews.
    """
    if method not in (None, *METHODS):
        raise GuestlensError(f"There is no method {method}. Choose {' or '.join(METHODS)}.")
    if fewest_votes is not None and not 1 <= fewest_votes <= _MOST_VOTES:
        raise GuestlensError(f"Give a number of votes from 1 to {_MOST_VOTES:,}.")
    if h_ratio_above is not None and not 0 <= h_ratio_above < math.inf:
        raise GuestlensError("Give an H-ratio of 0 or more.")
    files = dict(_checked(*pair) for pair in (vector_files or {}).items())
    given = {"method": method, "fewest_votes": fewest_votes, "h_ratio_above": h_ratio_above}
    with changing(workspace, "helpfulness") as connection:
        for name, value in given.items():
            if value is not None:
                store_setting(connection, f"helpfulness.{name}", value)
        files = setting(connection, "vector_files", {}) | files
        kept = {code: file for code, file in files.items() if file}
        store_setting(connection, "vector_files", kept or None)


def _checked(language: str, file: Path | None) -> tuple[str, str | None]:
    from analysis.text.detection import plain_code

    code = plain_code(language)
    if code is None:
        raise GuestlensError(f"{language} is no language. Give a code such as en or el.")
    if file is None:
        return code, None
    file = file.expanduser().resolve()
    if not file.is_file():
        raise GuestlensError(f"There is no file {file}. Name a fastText .vec or .bin file.")
    return code, str(file)
