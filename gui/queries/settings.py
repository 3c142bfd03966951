"""The settings of the analyses."""

from dataclasses import dataclass

from db.workspace import Connection
from etl.helpfulness import settings as helpfulness
from etl.sentiment import models as sentiment
from etl.topics import ignored_words


@dataclass(frozen=True)
class Settings:
    sentiment: sentiment.Settings
    helpfulness: helpfulness.Settings
    ignored: list[str]


def read_settings(connection: Connection) -> Settings:
    return Settings(
        sentiment.read_settings(connection),
        helpfulness.read_settings(connection),
        ignored_words(connection),
    )
