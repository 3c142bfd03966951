"""The invented places, and the stories planted in their reviews."""

from dataclasses import dataclass
from datetime import date

FIRST_DAY = date(2024, 1, 1)
LAST_DAY = date(2026, 12, 31)


@dataclass(frozen=True, eq=False)
class City:
    name: str
    region: str
    country: str
    postal_code: str
    latitude: float
    longitude: float
    languages: dict[str, float]


@dataclass(frozen=True)
class InventedPlace:
    """`quality` is the chance that a guest who mentions an aspect praises it."""

    source: str
    place_id: str
    kind: str
    name: str
    city: City
    quality: float
    reviews: int
    price_band: str | None = None
    stars: int | None = None
    cuisines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Story:
    """At one place, the chance of praise for `aspect` is `before` until `since`, then `after`."""

    summary: str
    place: InventedPlace
    aspect: str
    before: float
    after: float
    since: date = FIRST_DAY

    @property
    def place_id(self) -> str:
        """The place's id in a warehouse."""
        return f"{self.place.source}:{self.place.place_id}"


CAGLIARI = City(
    "Cagliari", "Sardinia", "Italy", "09124", 39.218, 9.114, {"en": 5, "it": 5, "el": 1}
)
CHANIA = City("Chania", "Crete", "Greece", "73132", 35.511, 24.020, {"en": 5, "it": 1, "el": 5})
GALWAY = City("Galway", "Connacht", "Ireland", "H91", 53.274, -9.052, {"en": 10, "it": 1, "el": 1})

_BOOKING_HOTELS = [
    ("Hotel Fenicottero Blu", CAGLIARI, 0.84, 380, None, 4),
    ("Locanda delle Sette Lune", CAGLIARI, 0.62, 150, None, 3),
    ("Amber Lighthouse Suites", CHANIA, 0.93, 160, None, 5),
    ("Sleepy Octopus Inn", CHANIA, 0.70, 260, None, 2),
    ("The Copper Puffin", GALWAY, 0.80, 170, None, 4),
    ("Drizzle Quay Lodge", GALWAY, 0.45, 140, None, 2),
]
_TRIPADVISOR_HOTELS = [
    ("Palazzo del Vento Gentile", CAGLIARI, 0.92, 190, "$$$$", 5),
    ("Albergo Tre Gabbiani Pigri", CAGLIARI, 0.72, 340, "$$", 3),
    ("Minotaur's Nap Hotel", CHANIA, 0.80, 300, "$$$", 4),
    ("Pension Paper Boat", CHANIA, 0.48, 160, "$", 2),
    ("The Wandering Heron", GALWAY, 0.85, 190, "$$$", 4),
    ("Tin Whistle House", GALWAY, 0.64, 160, "$$", 3),
]
_RESTAURANTS = [
    ("Trattoria del Polpo Poeta", CAGLIARI, 0.93, 220, "$$ - $$$", ("Seafood", "Italian")),
    ("Pizzeria Cometa Storta", CAGLIARI, 0.78, 170, "$", ("Pizza", "Italian")),
    ("Osteria Nuvola di Sale", CAGLIARI, 0.68, 150, "$$ - $$$", ("Italian",)),
    ("Il Cinghiale Distratto", CAGLIARI, 0.44, 140, "$$$$", ("Steakhouse",)),
    ("Taverna Blue Cicada", CHANIA, 0.82, 340, "$$ - $$$", ("Greek",)),
    ("The Singing Sardine", CHANIA, 0.89, 170, "$$ - $$$", ("Seafood", "Greek")),
    ("Ariadne's Lost Fork", CHANIA, 0.55, 150, "$", ("Greek",)),
    ("Fig and Moonbeam", CHANIA, 0.74, 140, "$$ - $$$", ("Vegetarian",)),
    ("The Bashful Oyster", GALWAY, 0.86, 240, "$$$$", ("Seafood",)),
    ("Turf and Thunder Grill", GALWAY, 0.70, 160, "$$ - $$$", ("Steakhouse",)),
    ("The Curious Turnip", GALWAY, 0.90, 150, "$", ("Vegetarian",)),
    ("Nonna's Umbrella", GALWAY, 0.50, 140, "$", ("Pizza", "Italian")),
]

PLACES = (
    *(
        InventedPlace("booking", str(9900101 + number), "hotel", *facts)
        for number, facts in enumerate(_BOOKING_HOTELS)
    ),
    *(
        InventedPlace("tripadvisor", str(99000201 + number), "hotel", *facts)
        for number, facts in enumerate(_TRIPADVISOR_HOTELS)
    ),
    *(
        InventedPlace("tripadvisor", str(99000301 + number), "restaurant", *row[:5], None, row[5])
        for number, row in enumerate(_RESTAURANTS)
    ),
)
_NAMED = {place.name: place for place in PLACES}

STORIES = (
    Story(
        "Breakfast declines", _NAMED["Hotel Fenicottero Blu"], "food", 0.93, 0.12, date(2026, 3, 1)
    ),
    Story(
        "The rooms are renovated",
        _NAMED["Albergo Tre Gabbiani Pigri"],
        "room",
        0.15,
        0.92,
        date(2025, 6, 1),
    ),
    Story("Waits grow long", _NAMED["Taverna Blue Cicada"], "waiting", 0.88, 0.1, date(2026, 1, 1)),
    Story("The nights are always noisy", _NAMED["Sleepy Octopus Inn"], "sleep", 0.08, 0.08),
    Story("The wifi never works", _NAMED["Minotaur's Nap Hotel"], "wifi", 0.08, 0.08),
    Story("Good, but overpriced", _NAMED["The Bashful Oyster"], "value", 0.12, 0.12),
)
