"""The schema reference, written from the comments in the database."""

from itertools import groupby

from db.workspace import Workspace

_INTRODUCTION = """# Schema

The public views of `warehouse.duckdb`, as its own comments describe them. See the
[cookbook](cookbook.md) for how to connect, and for queries.
To regenerate this page, run `guestlens schema > docs/schema.md`.
"""


def schema_reference(workspace: Workspace) -> str:
    with workspace.read() as connection:
        columns = connection.execute("""
            select name, marts.comment, column_name, lower(data_type), described.comment
            from duckdb_columns() as described
            inner join meta.marts on schema_name = 'main' and table_name = name
            order by name, column_index
        """).fetchall()
    names = dict.fromkeys(name for name, *_ in columns)
    lines = [_INTRODUCTION, ", ".join(f"[{name}](#{name})" for name in names)]
    for (name, about), rows in groupby(columns, key=lambda row: row[:2]):
        lines += [f"\n## {name}\n\n{about}\n", "| Column | Type | Meaning |", "|---|---|---|"]
        for *_, column, kind, meaning in rows:
            cell = meaning.replace("|", r"\|")
            lines.append(f"| `{column}` | {kind} | {cell} |")
    return "\n".join(lines) + "\n"
