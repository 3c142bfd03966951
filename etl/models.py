"""The SQL models: one `.sql` file each, in a folder per layer.

raw/      selects that turn batch rows into observations
core/     selects that merge observations into one row per place and review, and follow the
          places that users merged
results/  the tables that the analyses write
marts/    selects that become the public views
export/   the review table

A mart starts with comment lines: its description, then `column: description` for each column.
They become its comments in the database. A line for `*_suffix` describes each column that is
another's name with that suffix.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path

SQL = Path(__file__).with_name("sql")
# A mart need not describe again a column that it shares with these.
_DESCRIBED_ONCE_IN = ("reviews", "places", "aspects_by_place")


@dataclass(frozen=True)
class Mart:
    name: str
    select: str
    description: str
    columns: dict[str, str]

    def describe(self, column: str) -> str:
        stem, _, suffix = column.rpartition("_")
        if column not in self.columns and f"*_{suffix}" in self.columns:
            return f"{self.columns[stem]} {self.columns[f'*_{suffix}']}"
        return self.columns[column]


@cache
def layer(name: str) -> dict[str, str]:
    """The SQL of a layer's models, by model name."""
    paths = sorted((SQL / name).glob("*.sql"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def model(name: str) -> str:
    """The SQL of one model, named as `layer/model`."""
    folder, _, stem = name.partition("/")
    return layer(folder)[stem]


def tables_id() -> str:
    """Identifies the models of core and of the results."""
    return _digest(layer("core"), layer("results"))


def build_id() -> str:
    """Identifies the models of everything that can be rebuilt, and starts with `tables_id`."""
    return tables_id() + _digest(layer("marts"))


def _digest(*layers: dict[str, str]) -> str:
    return hashlib.sha256(repr(layers).encode()).hexdigest()[:16]


def marts() -> list[Mart]:
    """The marts, each after those that it reads."""
    selects = layer("marts")
    reads = {
        name: set(re.findall(r"\b(?:from|join)\s+(\w+)", select)) & selects.keys() - {name}
        for name, select in selects.items()
    }
    common: dict[str, str] = {}
    for name in _DESCRIBED_ONCE_IN:
        common |= _header(selects[name])[1]
    found = []
    for name in TopologicalSorter(reads).static_order():
        description, columns = _header(selects[name])
        found.append(Mart(name, selects[name], description, common | columns))
    return found


def _header(select: str) -> tuple[str, dict[str, str]]:
    description, columns = [], {}
    for line in takewhile(lambda line: line.startswith("-- "), select.splitlines()):
        if column := re.fullmatch(r"-- ([a-z*][a-z0-9_]*): (.+)", line):
            columns[column[1]] = column[2]
        else:
            description.append(line[3:])
    return " ".join(description), columns
