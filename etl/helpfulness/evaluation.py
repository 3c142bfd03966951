"""Measuring helpfulness on a workspace's own reviews."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec

import pandas as pd

from analysis.errors import TooFewReviews
from analysis.helpfulness.pairs import compare_methods
from analysis.helpfulness.protocol import Experiment
from analysis.text.corpus import Corpus
from analysis.vectors import UnreadableVectors
from db.errors import GuestlensError
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.evaluations import store_evaluation
from etl.helpfulness.inputs import stored_corpora, stored_labels
from etl.helpfulness.settings import Settings, read_settings
from etl.pipeline import refresh


@dataclass
class Evaluation:
    """`tables` has those of "pairs", "classifiers" and "networks" that could be made."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def evaluate_helpfulness(
    workspace: Workspace, progress: Progress = silent, *, networks: bool = True
) -> Evaluation:
    """Run the pairs measure and the paper's experiments, and store the tables for the app."""
    refresh(workspace, progress)
    corpora = stored_corpora(workspace)
    if not corpora:
        raise GuestlensError("The workspace has no reviews. Import or collect some with votes.")
    with workspace.read() as connection:
        settings = read_settings(connection)
    found = Evaluation()
    rows: dict[str, list[dict]] = {"pairs": [], "classifiers": [], "networks": []}
    try:
        for experiment in _experiments(workspace, corpora, settings, progress, found.notes):
            for row in experiment.classifiers():
                progress("Cross-validated: {algorithm}, {features} features".format_map(row))
                rows["classifiers"].append(row)
            for row in experiment.networks() if networks and find_spec("torch") else ():
                progress("Cross-validated: {network} network".format_map(row))
                rows["networks"].append(row)
        progress("Ordering pairs of reviews of held-out places")
        for row in compare_methods(corpora, settings.fewest_votes, settings.vector_files):
            progress("Ordered the pairs: {method}, {texts} texts".format_map(row))
            rows["pairs"].append(row)
    except TooFewReviews as error:
        found.notes.append(str(error))
    except UnreadableVectors as error:
        raise GuestlensError(f"{error} Name another file in the helpfulness settings.") from error
    if networks and rows["classifiers"] and not rows["networks"]:
        found.notes.append(
            'The neural networks need PyTorch. In a clone, run: pip install ".[neural]"'
        )
    found.tables = {name: pd.DataFrame(table) for name, table in rows.items() if table}
    if not found.tables:
        raise GuestlensError(" ".join([*found.notes, "Import or collect more reviews with votes."]))
    store_evaluation(workspace, "helpfulness", found.tables)
    return found


def _experiments(
    workspace: Workspace,
    corpora: list[Corpus],
    settings: Settings,
    progress: Progress,
    notes: list[str],
) -> Iterator[Experiment]:
    with workspace.read() as connection:
        labels = stored_labels(connection)
    for corpus in corpora:
        own_labels = labels.reindex(corpus.reviews["review_id"])
        try:
            file = settings.vector_files.get(corpus.language.code)
            experiment = Experiment.on(corpus, own_labels, file)
        except TooFewReviews as error:
            if corpus is corpora[0] or own_labels.sum() > 1:
                notes.append(str(error))
            continue
        progress(
            f"The paper's experiments on {len(experiment.labels):,} {corpus.language.name} reviews"
        )
        yield experiment
