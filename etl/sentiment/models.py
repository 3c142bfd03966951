"""Which sentiment model a workspace reads each language with."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.settings import changing, setting, store_setting

if TYPE_CHECKING:
    from analysis.sentiment.starter import Model

STEP = "sentiment"
STEPS_THAT_USE_IT = (STEP, "insights", "helpfulness", "ranking")
METHODS = ("default", "paper")
ERRORS = ("both", "type1", "type2")

# Unpacking a model takes longer than scoring a page of reviews with it.
_unpacked: dict[str, tuple[int, "Model"]] = {}


@dataclass(frozen=True)
class Settings:
    """`error` is what the threshold minimises. Type I is a negative text called positive."""

    method: str = "default"
    error: str = "both"


def read_settings(connection: Connection) -> Settings:
    return Settings(**setting(connection, STEP, {}))


def change_settings(
    workspace: Workspace, method: str | None = None, error: str | None = None
) -> None:
    """Change those that are given. The next analysis reads every review again."""
    for value, choices in ((method, METHODS), (error, ERRORS)):
        if value not in (None, *choices):
            raise GuestlensError(f'"{value}" is no choice. Choose from {", ".join(choices)}.')
    # Topics take an unrated review's side from its sentiment.
    with changing(workspace, *STEPS_THAT_USE_IT, "topics") as connection:
        now = read_settings(connection)
        chosen = replace(now, method=method or now.method, error=error or now.error)
        store_setting(connection, STEP, asdict(chosen))


def sentiment_model(connection: Connection, code: str) -> "Model":
    """The workspace's own model of a language, or else the starter."""
    from analysis.sentiment.starter import model_of
    from etl.results import load_models

    stored = connection.execute(
        "select hash(arrays) from results.models where step = ? and name = ?", [STEP, code]
    ).fetchall()
    if not stored:
        return model_of(code, {})
    [(fingerprint,)] = stored
    if code not in _unpacked or _unpacked[code][0] != fingerprint:
        _unpacked[code] = fingerprint, model_of(code, load_models(connection, STEP))
    return _unpacked[code][1]
