"""A site's data may have any value in any place, and still gives rows that the warehouse takes."""

import copy
import json
from random import Random

import pytest

from crawler.pages.page import observations
from crawler.pages.parsing import parse_page
from crawler.pages.values import as_rating, objects
from db.batches import check_rows, from_observations

ODD = [None, True, [], [[]], {}, {"a": 1}, "", "x", -1, 10**400, float("nan"), "\ud83d", "9" * 999]
RATED = {"id": 1, "text": "Good", "rating": 4, "location": {"locationId": 2, "name": "Inn"}}
LOCATION = {
    "locationId": 2,
    "name": "Inn",
    "detail": {"hotel": {"reviewSubratingAvgs": [{"questionId": 11, "avgRating": 4}]}},
    "reviewAggregations": {"languageCounts": {"en": 1}},
    "reviewListPage": {"totalCount": 1, "reviews": [RATED]},
}
HOTEL = {"id": 3, "pageName": "inn", "location": {"countryCode": "it"}, "reviews": {"score": 9}}
SEARCH = {"search": {"results": [{"basicPropertyData": HOTEL}]}}
MARKED_UP = {"@type": "Review", "text": "Good", "reviewRating": {"ratingValue": 4, "bestRating": 5}}


def tripadvisor_page(data):
    state = {"urqlCache": {"results": {"1": {"data": json.dumps(data)}}}}
    return f"<script>__WEB_CONTEXT__={{pageManifest:{json.dumps(state)}}}</script>"


SOURCES = {
    "Tripadvisor's page": ({"locations": [LOCATION]}, tripadvisor_page),
    "Tripadvisor's answer": ({"data": {"locations": [LOCATION]}}, json.dumps),
    "Booking's search": (
        {"data": {"searchQueries": SEARCH}},
        json.dumps,
    ),
    "schema.org": (
        {"@type": "Hotel", "name": "Inn", "geo": {"latitude": 1}, "review": [MARKED_UP]},
        lambda data: f'<script type="application/ld+json">{json.dumps(data)}</script>',
    ),
}


def spoiled(data, chance):
    """The data with each of its keys missing in turn, or holding an odd value, or with several."""
    keys = [(number, key) for number, item in enumerate(objects(data)) for key in item]
    changes = [[(*key, value)] for key in keys for value in (..., *ODD)]
    changes += [[(*key, chance.choice(ODD)) for key in chance.sample(keys, 3)] for _ in range(50)]
    for change in changes:
        items = list(objects(copy.deepcopy(data)))
        for number, key, value in change:
            items[number][key] = value
            if value is ...:
                del items[number][key]
        yield items[0]


@pytest.mark.parametrize("source", SOURCES)
def test_no_value_breaks_a_parser_or_the_load(source):
    data, written = SOURCES[source]
    seen = []
    for each in spoiled(data, Random(1)):
        page = parse_page(written(each))
        seen += observations(page.place, page.reviews) if page.place else []
        seen += [one for link in page.links for one in observations(link.place, [])]
    rows = from_observations(seen)
    check_rows(rows)
    ratings = rows.select(["rating", "rating_scale"]).drop_null().to_pylist()
    assert all(0 < row["rating"] <= row["rating_scale"] for row in ratings)
    assert len(rows) > 50


def test_an_endless_number_is_no_rating():
    assert as_rating("9" * 400) is None
