"""The stored evaluations, and which of their tables are drawn how."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from db.workspace import Connection
from gui.queries.scope import Row, rows


@dataclass(frozen=True)
class Plot:
    """`y` against `x` of a table, with a line or a bar for each combination of `series`."""

    table: str
    title: str
    x: str
    y: str
    series: tuple[str, ...]
    hint: str

    def points(self, table: list[Row]) -> dict[str, list[tuple[Any, Any]]]:
        telling = [key for key in self.series if len({row.get(key) for row in table}) > 1]
        lines: dict[str, list[tuple[Any, Any]]] = {}
        for row in table:
            name = ", ".join(str(row[key]) for key in telling) or self.y
            lines.setdefault(name, []).append((row[self.x], row[self.y]))
        return lines


@dataclass(frozen=True)
class Method:
    """`function` runs its evaluation, given a workspace and a progress."""

    title: str
    about: str
    function: str | None
    plots: tuple[Plot, ...]


METHODS = {
    "sentiment": Method(
        "Sentiment",
        "The threshold-based Naive Bayes classifier (Tb-NB) against other classifiers, on comments "
        "of this workspace that none of them was trained on.",
        "etl.sentiment.evaluation:evaluate_sentiment",
        (
            Plot(
                "roc",
                "ROC curves",
                "false_positive_rate",
                "true_positive_rate",
                ("method",),
                "Nearer the top left corner is better",
            ),
            Plot(
                "threshold",
                "Errors by threshold",
                "threshold",
                "rate",
                ("error",),
                "The threshold is set where the chosen error is lowest",
            ),
            Plot(
                "noise",
                "Resistance to wrong labels",
                "noise",
                "accuracy",
                ("method",),
                "Accuracy as more training labels are flipped",
            ),
            Plot("comparison", "Accuracy", "method", "accuracy", (), "By cross-validation"),
        ),
    ),
    "helpfulness": Method(
        "Helpfulness",
        "How well the usefulness score agrees with readers' votes, and the classifiers of the vote "
        "and H-ratio label. It needs reviews with votes.",
        "etl.helpfulness.evaluation:evaluate_helpfulness",
        (
            Plot(
                "pairs",
                "Pairs of reviews ordered rightly",
                "method",
                "right",
                ("texts",),
                "Chance is 0.5",
            ),
            Plot(
                "classifiers",
                "Helpful or not",
                "algorithm",
                "accuracy",
                ("language", "features"),
                "Accuracy on balanced classes, by 10-fold cross-validation",
            ),
        ),
    ),
    "ranking": Method(
        "Ranking",
        "The fuzzy ranking is made from earlier reviews, and compared with the ratings that each "
        "place got afterwards.",
        "etl.later_ratings:evaluate_ranking",
        (
            Plot(
                "later_ratings",
                "Agreement with later ratings",
                "method",
                "correlation",
                ("kind",),
                "Spearman's correlation; higher is better",
            ),
        ),
    ),
    "topics": Method(
        "Topics",
        "The number of topics of each latent Dirichlet allocation (LDA) is the one with the "
        "highest probabilistic coherence. These curves come from the latest fit.",
        None,
        tuple(
            Plot(
                side,
                f"Coherence of {name}",
                "topic_count",
                "coherence",
                ("method", "kind", "language"),
                "Higher is better",
            )
            for side, name in (("positive", "praise"), ("negative", "complaints"))
        ),
    ),
}


@dataclass(frozen=True)
class Evaluation:
    made: datetime | None
    tables: dict[str, list[Row]]


def read_evaluation(connection: Connection, method: str) -> Evaluation:
    if method == "topics":
        tables: dict[str, list[Row]] = {}
        for row in rows(connection, "from topic_coherence order by kind, language, topic_count"):
            tables.setdefault(row["side"], []).append(row)
        return Evaluation(None, tables)
    stored = connection.execute(
        "select name, made_at, rows from own.evaluations where method = ? order by rowid", [method]
    ).fetchall()
    tables = {name: json.loads(records) for name, _, records in stored}
    return Evaluation(stored[0][1] if stored else None, tables)
