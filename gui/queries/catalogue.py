"""What the SQL page offers: the tables and their columns, the words of SQL, saved queries."""

from dataclasses import dataclass

from db.workspace import Connection, Workspace
from gui.queries.scope import Row, rows


@dataclass(frozen=True)
class Catalogue:
    tables: list[Row]
    keywords: list[str]
    saved: list[Row]


def catalogue(connection: Connection) -> Catalogue:
    tables = rows(
        connection,
        """
        with described as (
            select table_oid, comment from duckdb_tables()
            union all select view_oid, comment from duckdb_views()
        )
        select
            if(schema_name = 'main', '', schema_name || '.') || table_name as name,
            any_value(described.comment) as about,
            list([column_name, data_type, columns.comment] order by column_index) as columns
        from duckdb_columns() as columns
        join described using (table_oid)
        where not internal and database_name = 'warehouse'
            and schema_name not in ('raw', 'core', 'results', 'meta')
        group by schema_name, table_name
        order by schema_name != 'main', name
        """,
    )
    keywords = connection.execute(
        "select keyword_name from duckdb_keywords() where keyword_category != 'unreserved'"
    ).fetchall()
    saved = rows(connection, "select name, query from own.saved_queries order by name")
    return Catalogue(tables, ["by", "over", "filter", *(word for (word,) in keywords)], saved)


def save_query(workspace: Workspace, name: str, query: str | None) -> None:
    """Store a query under a name or, with None, delete it."""
    with workspace.write() as connection:
        connection.execute("delete from own.saved_queries where name = ?", [name])
        if query is not None:
            connection.execute("insert into own.saved_queries values (?, ?)", [name, query])
