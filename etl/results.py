"""What an analysis makes: drafted first, then published in one transaction."""

import io
import mmap
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from tempfile import TemporaryFile
from threading import Lock, RLock
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from db.workspace import Connection, Workspace

Arrays = dict[str, np.ndarray]
Rows: TypeAlias = pd.DataFrame | pa.Table
_MOST_BYTES_HELD = 32_000_000


def load_models(connection: Connection, step: str) -> dict[str, Arrays]:
    rows = connection.execute(
        "select name, arrays from results.models where step = ?", [step]
    ).fetchall()
    return {name: dict(np.load(io.BytesIO(blob), allow_pickle=False)) for name, blob in rows}


def frame(rows: pa.Table) -> pd.DataFrame:
    """Many rows whose texts are few: those become categories, in alphabetical order."""
    found = rows.to_pandas(strings_to_categorical=True, date_as_object=False)
    for name, column in found.select_dtypes("category").items():
        found[name] = column.cat.reorder_categories(column.cat.categories.sort_values())
    return found


class Draft:
    """Changes to the tables of the schema `results`. Removals concern only the stored rows."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._emptied: set[str] = set()
        self._removed: dict[str, list[pa.Table]] = defaultdict(list)
        self._filed: dict[str, list[pa.Table]] = defaultdict(list)
        self._held: dict[str, list[pa.Table]] = defaultdict(list)
        self._adding, self._reading = Lock(), RLock()
        self._last: list[Callable[[Connection], object]] = []

    def empty(self, *tables: str) -> None:
        self._emptied.update(tables)

    def remove(self, table: str, keys: Rows) -> None:
        """Remove the rows that match one of `keys` in every column of theirs."""
        if len(keys):
            self._removed[table].append(_arrow(keys))

    def add(self, table: str, rows: Rows) -> None:
        """Rows wait in memory while they are few, and otherwise in a temporary file."""
        if len(rows):
            with self._adding:
                held = self._held[table]
                held.append(_arrow(rows))
                if sum(it.nbytes for it in held) > _MOST_BYTES_HELD:
                    self._filed[table] += map(self._file, _joined(self._held.pop(table)))

    def add_models(self, step: str, models: Mapping[str, Arrays], *, only: bool = False) -> None:
        """In place of the step's models with the same names or, with `only`, of all of them."""
        keys = pa.table({"step": [step] * len(models), "name": list(models)})
        self.remove("models", pa.table({"step": [step]}) if only else keys)
        blobs = pa.array(map(_packed, models.values()), pa.large_binary())
        self.add("models", keys.append_column("arrays", blobs))

    def finish_with(self, change: Callable[[Connection], object]) -> None:
        """Make a further change in the same transaction, once the rows are in."""
        self._last.append(change)

    @contextmanager
    def read(self, *tables: str) -> Iterator[Connection]:
        """The warehouse, with the views `added_<table>`, and `drafted_<table>` as it will be."""
        # DuckDB fails when two threads register their first Arrow tables at once.
        with self._reading, self._workspace.read() as connection:
            for table in tables:
                self._preview(connection, table)
            yield connection

    def _preview(self, connection: Connection, table: str) -> None:
        added = [f"from results.{table} where false"]
        for number, rows in enumerate(self._added(table)):
            connection.register(f"rows_{table}_{number}", rows)
            added.append(f"from rows_{table}_{number}")
        kept = f"from results.{table}"
        for number, keys in enumerate(self._keys(table)):
            connection.register(f"keys_{table}_{number}", keys)
            kept += f" anti join keys_{table}_{number} using ({', '.join(keys.column_names)})"
        connection.execute(f"""
            create temp view added_{table} as {" union all by name ".join(added)};
            create temp view drafted_{table} as
                {kept} where {table not in self._emptied} union all from added_{table}
        """)

    def publish(self) -> None:
        with self._workspace.write() as connection:
            self._publish(connection)

    def _publish(self, connection: Connection) -> None:
        for table in sorted({*self._emptied, *self._removed, *self._filed, *self._held}):
            if table in self._emptied:
                connection.execute(f"delete from results.{table}")
            for keys in self._keys(table):
                connection.register("keys", keys)
                match = " and ".join(f"old.{key} = keys.{key}" for key in keys.column_names)
                connection.execute(f"delete from results.{table} as old using keys where {match}")
            waiting = [*self._filed.pop(table, ()), *_joined(self._held.pop(table, []))]
            while waiting:
                # A file that has been read takes memory until it is let go. DuckDB finds this
                # variable by its name, and would keep a registered table until the commit.
                rows_to_publish = waiting.pop(0)  # noqa: F841
                connection.execute(f"insert into results.{table} by name from rows_to_publish")
        for change in self._last:
            change(connection)

    def _added(self, table: str) -> list[pa.Table]:
        with self._adding:
            return _joined([*self._filed.get(table, ()), *self._held.get(table, ())])

    def _file(self, rows: pa.Table) -> pa.Table:
        """The same rows, read from the disk as needed. The file goes when the program does."""
        with self._workspace.reporting_faults(), TemporaryFile(dir=self._workspace.folder) as file:
            with pa.ipc.new_stream(file, rows.schema) as writer:
                writer.write_table(rows)
            file.flush()
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return pa.ipc.open_stream(pa.py_buffer(mapped)).read_all()

    def _keys(self, table: str) -> list[pa.Table]:
        return [] if table in self._emptied else _joined(self._removed.get(table, []))


def _arrow(rows: Rows) -> pa.Table:
    return rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False)


def _joined(tables: list[pa.Table]) -> list[pa.Table]:
    """One table for each set of columns, since every statement costs a scan."""
    alike = defaultdict(list)
    for table in tables:
        alike[tuple(zip(table.column_names, table.schema.types, strict=True))].append(table)
    return [pa.concat_tables(group) for group in alike.values()]


def _packed(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()
