"""A user's own districts, from a GeoJSON file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from gui.queries.scope import Row

_LARGEST_FILE = 100_000_000
_MOST_CORNERS = 4000
_NAME_HINTS = ("name", "nome", "nom", "onoma", "district", "neighbo", "label", "title")


@dataclass(frozen=True)
class District:
    name: str
    rings: list[np.ndarray]
    """Outlines and holes alike, each of shape (corners, 2): longitude and latitude."""

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Which points lie inside: those from which a ray crosses an odd number of edges."""
        inside = np.zeros(len(points), dtype=bool)
        for ring in self.rings:
            near = ((points >= ring.min(axis=0)) & (points <= ring.max(axis=0))).all(axis=1)
            (x1, y1), (x2, y2) = ring.T, np.roll(ring, 1, axis=0).T
            x, y = points[near, :1], points[near, 1:]
            to_the_east = ((x1 - x) * (y2 - y1) + (x2 - x1) * (y - y1)) * (y2 - y1) > 0
            inside[near] ^= (((y1 > y) != (y2 > y)) & to_the_east).sum(axis=1) % 2 == 1
        return inside


def read_geojson(path: Path) -> list[District]:
    if path.stat().st_size > _LARGEST_FILE:
        raise GuestlensError(f"{path.name} is over 100 MB. Keep only the districts that you need.")
    try:
        content = json.loads(path.read_bytes())
        features = content["features"] if content["type"] == "FeatureCollection" else [content]
        shapes = [
            (feature.get("properties") or {}, rings)
            for feature in features
            if (rings := _rings(feature.get("geometry", feature) or {}))
        ]
        key = _name_key([properties for properties, _ in shapes])
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as error:
        raise GuestlensError(
            f"{path.name} is not GeoJSON in UTF-8. Export the districts as GeoJSON and try again."
        ) from error
    if not shapes:
        raise GuestlensError(f"{path.name} holds no polygons. Choose a file of district outlines.")
    if not all((abs(ring) <= (180.01, 90)).all() for _, rings in shapes for ring in rings):
        raise GuestlensError(
            f"{path.name} is not in degrees of longitude and latitude. Export it in WGS 84."
        )
    return [
        District(" ".join(str(properties.get(key) or f"District {number}").split()), rings)
        for number, (properties, rings) in enumerate(shapes, 1)
    ]


def store_districts(workspace: Workspace, districts: list[District]) -> None:
    """Store districts in place of the earlier ones."""
    outlines = [json.dumps([ring.round(6).tolist() for ring in each.rings]) for each in districts]
    with workspace.write() as connection:
        connection.execute("delete from own.districts")
        connection.execute(
            "insert into own.districts select unnest(?::varchar[]), unnest(?::varchar[])",
            [[each.name for each in districts], outlines],
        )


def stored_districts(connection: Connection) -> list[District]:
    found = connection.execute("select name, rings from own.districts").fetchall()
    return [District(name, [np.array(ring) for ring in json.loads(rings)]) for name, rings in found]


def assign(places: list[Row], districts: list[District]) -> None:
    """Give each place the name of its `district`, or None."""
    points = np.array([(each["longitude"], each["latitude"]) for each in places], dtype=float)
    for place in places:
        place["district"] = None
    for district in districts:
        for index in np.flatnonzero(district.holds(points.reshape(-1, 2))):
            places[index]["district"] = district.name


def _rings(geometry: dict[str, Any]) -> list[np.ndarray]:
    match geometry.get("type"):
        case "Polygon":
            rings = [
                np.array([corner[:2] for corner in ring], float) for ring in geometry["coordinates"]
            ]
            # Survey-grade outlines are thinned: they would only slow the map.
            return [ring[:: 1 + len(ring) // _MOST_CORNERS] for ring in rings if len(ring) > 2]
        case "MultiPolygon":
            parts = [{"type": "Polygon", "coordinates": each} for each in geometry["coordinates"]]
        case "GeometryCollection":
            parts = geometry["geometries"]
        case _:
            parts = []
    return [ring for part in parts for ring in _rings(part)]


def _name_key(properties: list[dict[str, Any]]) -> str:
    """The property that tells the districts apart best, preferring words to codes."""

    def merit(key: str) -> tuple[bool, bool, int]:
        values = {str(each[key]) for each in properties if each.get(key) is not None}
        worded = all(sum(map(str.isalpha, value)) > len(value) / 2 for value in values)
        hinted = any(hint in key.lower() for hint in _NAME_HINTS)
        return (worded or hinted) and len(values) > len(properties) / 2, hinted, len(values)

    return max(dict.fromkeys(key for each in properties for key in each), key=merit, default="")
