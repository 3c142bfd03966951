import json

import numpy as np
import pytest

from db.errors import GuestlensError
from gui import theme
from gui.queries.districts import read_geojson


def square(west, south, side):
    corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
    return [[west + x * side, south + y * side] for x, y in corners]


def collection(*features):
    return json.dumps(
        {
            "type": "FeatureCollection",
            "features": [
                {
                    "type": "Feature",
                    "properties": about,
                    "geometry": {"type": "Polygon", "coordinates": rings},
                }
                for about, rings in features
            ],
        },
        ensure_ascii=False,
    )


def test_the_map_leads_from_an_area_to_a_place(user):
    page = user.open("areas")
    assert user.painted(page.map, theme.current().land) > 10_000
    worse, better = sorted(page.map.marks, key=lambda mark: mark.target["share"].value)
    for mark, is_blue in ((worse, False), (better, True)):
        centre = page.map.position_of(mark)
        red, _, blue = user.pixels(page.map)[centre.y(), centre.x()]
        assert (blue > red) == is_blue
    assert user.painted(page.by_area) > 100
    assert user.painted(page.within) > 100
    user.click_mark(
        page.map, next(each for each in page.map.marks if each.target["area"] == "Chania")
    )
    assert {mark.target["city"] for mark in page.map.marks} == {"Chania"}
    place = page.map.marks[0].target
    user.click_mark(page.map, page.map.marks[0])
    assert user.page.title.text() == place["name"]


def test_places_fall_into_the_users_own_districts(user, tmp_path):
    path = tmp_path / "districts.geojson"
    path.write_text(collection(({"code": "S1", "NOME": "Sardegna"}, [square(8, 38.5, 2)])))
    page = user.open("areas")
    user.will_choose(path)
    user.pick(page.districts, "Load")
    user.wait(lambda: page.grouping.value == "district")
    assert {row["area"]: row["places"] for row in page.table.rows} == {
        "Sardegna": 4,
        "Elsewhere": 4,
        "Not stated": 1,
    }


def test_a_district_excludes_its_holes_and_is_named_in_words(tmp_path):
    path = tmp_path / "ring.geojson"
    about = {"id": 7, "ISO": "GR-94", "dimos": "Χανιά"}
    path.write_text(collection((about, [square(0, 0, 10), square(4, 4, 2)])), encoding="utf-8-sig")
    [district] = read_geojson(path)
    assert district.name == "Χανιά"
    points = np.array([[1, 1], [5, 5], [11, 5], [7, 5], [np.nan, np.nan]])
    assert district.holds(points).tolist() == [True, False, False, True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,shape", "not GeoJSON"),
        ("[1, 2]", "not GeoJSON"),
        ('{"type": "Point", "coordinates": [1, 2]}', "no polygons"),
        (collection(({}, [square(500_000, 4_300_000, 100)])), "WGS 84"),
    ],
)
def test_unusable_outlines_name_their_cause(tmp_path, content, cause):
    (tmp_path / "bad.geojson").write_text(content)
    with pytest.raises(GuestlensError, match=cause):
        read_geojson(tmp_path / "bad.geojson")
