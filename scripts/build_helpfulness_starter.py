"""Rebuild the shipped helpfulness model from review tables with dates and votes.

    python -m scripts.build_helpfulness_starter tripadvisor_hotels.parquet \\
        tripadvisor_votes.parquet booking_mixed.parquet

The places that the pairs measure holds out are left out. So are the weights of single words,
which belong to the cities and years that they came from.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.helpfulness.model import STARTER_FILE, UNTRAINED, HelpfulnessModel, learn
from analysis.helpfulness.pairs import is_held_out
from db.workspace import Workspace
from etl.helpfulness.inputs import stored_corpora
from etl.importing import import_files
from etl.pipeline import refresh
from etl.warehouse import open_workspace


def train_starter(workspace: Workspace) -> HelpfulnessModel:
    corpora = stored_corpora(workspace)
    training = [corpus.take(~is_held_out(corpus.reviews["place_id"])) for corpus in corpora]
    return replace(learn(training, UNTRAINED), stem_weights={})


def save(model: HelpfulnessModel) -> None:
    np.savez(STARTER_FILE, allow_pickle=False, **model.to_arrays())


def main(paths: list[Path]) -> None:
    # The analysis below needs a starter that fits the code, which the old one may not.
    save(UNTRAINED)
    with tempfile.TemporaryDirectory() as folder:
        workspace = open_workspace(folder)
        for imported in import_files(workspace, paths):
            print(imported.summary())
        refresh(workspace)
        save(train_starter(workspace))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
