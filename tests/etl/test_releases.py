"""Every release opens the workspaces of those before it.

Each file in releases/ is a gzipped warehouse, made by that release: it imported REVIEWS, merged
the two places, and got the view `mine`.
"""

import gzip
from pathlib import Path

import pytest

from etl.importing import import_files
from etl.warehouse import open_workspace

REVIEWS = """hotel,date,rating,text
Aurora,2024-05-01,9,Invented words of praise
Aurora,2024-05-02,10,
Aurora Inn,2024-05-03,4,Invented words of blame
"""
RELEASES = sorted(Path(__file__).with_name("releases").glob("*.duckdb.gz"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_an_earlier_workspace_opens_and_knows_its_reviews(tmp_path, release):
    (tmp_path / "warehouse.duckdb").write_bytes(gzip.decompress(release.read_bytes()))
    (tmp_path / "reviews.csv").write_text(REVIEWS)
    workspace = open_workspace(tmp_path)
    [again] = import_files(workspace, [tmp_path / "reviews.csv"])
    assert (again.counts.new, again.counts.known) == (0, 3)
    with workspace.read() as connection:
        assert connection.execute("select name, (from mine) from places").fetchall() == [
            ("Aurora", 3)
        ]
