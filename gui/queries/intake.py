"""What has come into the workspace, and what is missing or doubled."""

from dataclasses import dataclass

from db.workspace import Connection
from gui.queries.scope import Row, Scope, in_memory, narrow, rows
from gui.queries.timeline import Series, timelines


@dataclass(frozen=True)
class Intake:
    over_time: Series
    coverage: list[Row]
    imports: list[Row]
    rejected: list[Row]
    doubles: list[Row]


@in_memory
def intake(connection: Connection) -> Intake:
    narrow(connection, Scope())
    return Intake(
        timelines(connection, "ever", Scope(), line="'Reviews'").get("", {}),
        rows(connection, "from coverage order by missing desc, name"),
        rows(connection, "from imports order by loaded_at desc, run_id desc"),
        rows(
            connection,
            "select *, file || line as id from rejections order by file, line",
        ),
        rows(connection, "select *, place_id || other_place_id as id from doubles"),
    )
