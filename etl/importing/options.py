"""What a user may say about a file, and the corrections that are remembered for its shape."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from db.errors import GuestlensError
from db.files import written_whole

IGNORE = "ignore"
EACH_SHEET = "{sheet}"
"""As the place, it stands for the name of each sheet of a workbook."""
DATE_ORDERS = ("day-first", "month-first", "year-first")


class Unsettled(GuestlensError):
    """A file leaves something open. `option` names the field of `Options` that settles it."""

    def __init__(self, cause: str, advice: str, option: str) -> None:
        super().__init__(cause, advice, option)
        self.cause, self.advice, self.option = cause, advice, option

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}"


def no_place(name: str) -> Unsettled:
    cause = f"{name} does not say which place its reviews are of."
    return Unsettled(cause, 'Add --place "NAME".', "place")


def no_place_for_sheet(name: str) -> Unsettled:
    return Unsettled(
        f"{name} does not say which place its reviews are of, and each sheet may be another.",
        f'Add --place "{EACH_SHEET}" to name the places after the sheets, or --place "NAME" if '
        "all are of one.",
        "place",
    )


@dataclass(frozen=True)
class Options:
    """`columns` maps a header, or a column's number, to a field or to "ignore"."""

    place: str | None = None
    kind: str | None = None
    dates: str | None = None
    scale: int | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.dates not in (None, *DATE_ORDERS):
            raise GuestlensError(f"--dates is {' or '.join(DATE_ORDERS)}, not {self.dates}.")
        if self.scale is not None and not 2 <= self.scale <= 1000:
            raise GuestlensError("--scale is the best possible rating, such as 5 or 10.")


def read_corrections(texts: Iterable[str]) -> dict[str, str]:
    """`Options.columns`, from texts such as "Comments=text"."""
    parts = [text.rpartition("=") for text in texts]
    if not all(header for header, _, _ in parts):
        raise GuestlensError('Write --column as HEADER=FIELD, as in --column "Comments=text".')
    return {header.strip(): name.strip().lower() for header, _, name in parts}


def shape_of(headers: Iterable[str]) -> str:
    """Files with the same headers, in any order and letter case, have one shape."""
    return hashlib.sha256("\n".join(sorted(map(str.casefold, headers))).encode()).hexdigest()[:16]


def recall(folder: Path, shape: str) -> Options:
    path = folder / f"{shape}.json"
    try:
        return Options(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Options()
    except (OSError, ValueError, TypeError) as error:
        raise GuestlensError(
            f"The corrections in {path} cannot be read. Delete that file, and correct again."
        ) from error


def remember(folder: Path, shape: str, said: Options) -> None:
    """Keep what was said of columns, dates and scale. The place differs from file to file."""
    if not (said.columns or said.dates or said.scale):
        return
    merged = overlay(recall(folder, shape), said)
    kept = {"dates": merged.dates, "scale": merged.scale, "columns": dict(merged.columns)}
    folder.mkdir(exist_ok=True)
    with written_whole(folder / f"{shape}.json") as unfinished:
        unfinished.write_text(json.dumps(kept, indent=2), encoding="utf-8")


def overlay(earlier: Options, later: Options) -> Options:
    """`later`, with what it leaves open taken from `earlier`."""
    given = set(later.columns.values()) - {IGNORE}
    columns = {header: name for header, name in earlier.columns.items() if name not in given}
    return replace(
        later,
        dates=later.dates or earlier.dates,
        scale=later.scale or earlier.scale,
        columns=columns | dict(later.columns),
    )
