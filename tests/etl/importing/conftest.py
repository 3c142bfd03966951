import pytest

from etl.importing import Options
from etl.importing.reading import read_file


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="reviews.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def reading(saved):
    """How a file with this content is read."""

    def reading(content, name="reviews.csv", place="Aurora", **options):
        [found] = read_file(saved(content, name), Options(place, **options))
        return found

    return reading


@pytest.fixture
def read(reading):
    """The rows of a file with this content, each without its empty fields."""

    def read(content, name="reviews.csv", **options):
        found = reading(content, name, **options)
        if found.question:
            raise found.question
        rows = found.rows.drop_columns("guest_mark").to_pylist(maps_as_pydicts="strict")
        return [{key: value for key, value in row.items() if value is not None} for row in rows]

    return read
