"""The register of every topic ever fitted, through which ids and users' names outlast a refit."""

import json
from dataclasses import astuple, dataclass

import pandas as pd

from analysis.ranking.criteria import NOUNS
from analysis.topics.identity import match, signatures
from analysis.topics.model import TopicModel, Training
from db.workspace import Connection
from etl.review_groups import Group


@dataclass
class _Entry:
    topic_id: str
    kind: str
    language: str
    side: str
    signature: str
    is_current: bool
    is_named: bool


class Register:
    def __init__(self, connection: Connection) -> None:
        rows = connection.execute("""
            select topic_id, kind, language, side, signature, is_current, name is not null
            from own.topics
            order by name is null, topic_id
        """).fetchall()
        self.entries = [_Entry(*row) for row in rows]

    def fit(
        self, training: Training, topic_count: int, group: Group, side: str
    ) -> tuple[TopicModel, list[str]]:
        """Fit topics, and give each the id of the topic that it continues, or a new one.

        If a topic that a user named would be lost, the fit starts again from the named topics.
        """
        earlier = [it for it in self.entries if (it.kind, it.language, it.side) == (*group, side)]
        known = [json.loads(entry.signature) for entry in earlier]
        precedence = [0 if it.is_named else 1 if it.is_current else 2 for it in earlier]
        named = [old for old, entry in enumerate(earlier) if entry.is_named]

        model = training.fit(topic_count)
        matches = match(known, precedence, signatures(model))
        if not set(named) <= set(matches.values()):
            model = training.fit(max(topic_count, len(named) + 1), [known[old] for old in named])
            matches = match(known, precedence, signatures(model))

        for entry in earlier:
            entry.is_current = False
        topic_ids = []
        for new, signature in enumerate(signatures(model)):
            entry = earlier[matches[new]] if new in matches else self._add(group, side)
            entry.signature, entry.is_current = json.dumps(signature), True
            topic_ids.append(entry.topic_id)
        return model, topic_ids

    def store(self, connection: Connection) -> None:
        """Names are taken from the table as it now is, since a user may have just given one."""
        if self.entries:
            columns = list(_Entry.__annotations__)
            entries = pd.DataFrame(map(astuple, self.entries), columns=columns)
            connection.register("entries", entries)
            connection.execute("""
                create or replace temp table names as select topic_id, name from own.topics;
                delete from own.topics;
                insert into own.topics by name
                select * exclude (is_named) from entries left join names using (topic_id)
            """)

    def _add(self, group: Group, side: str) -> _Entry:
        taken = [int(it.topic_id.rpartition("-")[2]) for it in self.entries if it.side == side]
        topic_id = f"{NOUNS[side]}-{max(taken, default=0) + 1}"
        self.entries.append(_Entry(topic_id, *group, side, "", True, False))
        return self.entries[-1]
