"""Writing the invented reviews. They are the same on every run."""

import math
import re
import tomllib
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

from crawler.demo.stories import FIRST_DAY, LAST_DAY, PLACES, STORIES, InventedPlace
from db.records import Observation, Place, Review

# How often guests bring up an aspect, where it is more than the others.
_INTEREST = {
    "hotel": {"staff": 3, "location": 3, "room": 3, "food": 3, "cleaning": 2},
    "restaurant": {"food": 8, "service": 4, "value": 2, "atmosphere": 2},
}
_CHANCE_OF_TELLING_THE_STORY = 0.6
_TRIP_TYPES = {
    "booking": ["COUPLES", "COUPLES", "FAMILIES", "SOLO_TRAVELLERS", "GROUP_OF_FRIENDS"],
    "tripadvisor": ["COUPLES", "COUPLES", "FAMILY", "SOLO", "FRIENDS", "BUSINESS"],
}
_ROOMS = ["Standard Double Room", "Superior Double Room", "Single Room", "Family Room", "Suite"]
_HOMES = {"en": ["United Kingdom", "Ireland", "Canada"], "it": ["Italy"], "el": ["Greece"]}
# The site's name for each sub-rating, and the aspect that it follows.
_SUB_RATINGS = {
    "hotel": {"cleanliness": "cleaning", "rooms": "room", "service": "staff", "value": "value"},
    "restaurant": {name: name for name in ("food", "service", "value", "atmosphere")},
}


def invented_observations() -> list[Observation]:
    """Every review of the demo sites, with its place, as a crawl of them gives it."""
    return [seen for place in PLACES for seen in _observations(place)]


@cache
def _observations(invented: InventedPlace) -> list[Observation]:
    chance = Random(invented.name)
    days = [FIRST_DAY + timedelta(n) for n in range((LAST_DAY - FIRST_DAY).days + 1)]
    summer_peak = [1.4 - 0.5 * math.cos((day.month - 1.5) * math.pi / 6) for day in days]
    reviews = [
        _Guest(invented, day, chance).review(number)
        for number, day in enumerate(sorted(chance.choices(days, summer_peak, k=invented.reviews)))
    ]
    city = invented.city
    place = Place(
        source=invented.source,
        place_kind=invented.kind,
        place_id=invented.place_id,
        place_name=invented.name,
        city=city.name,
        postal_code=city.postal_code,
        latitude=round(city.latitude + chance.uniform(0, 0.008), 6),
        longitude=round(city.longitude + chance.uniform(-0.008, 0.008), 6),
        stars=invented.stars,
        place_rating=round(mean(review.rating or 0 for review in reviews), 1),
        address=f"{chance.randint(1, 90)} Invented Street",
        region=city.region,
        country=city.country,
        price_band=invented.price_band,
        cuisines=list(invented.cuisines) or None,
        place_review_count=len(reviews),
    )
    return [Observation(place, review) for review in reviews]


@cache
def _phrases(language: str) -> dict[str, Any]:
    path = Path(__file__).with_name("phrases") / f"{language}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


class _Guest:
    """One visit: what the guest thought of it, and how they put it."""

    def __init__(self, place: InventedPlace, day: date, chance: Random) -> None:
        self.place, self.day, self.chance = place, day, chance
        languages = place.city.languages
        [self.language] = chance.choices(list(languages), list(languages.values()))
        self.phrases = _phrases(self.language)
        self.thorough = chance.random() < 0.2
        self.praised = self._opinions()
        self.content = min(1, max(0, mean(self.praised.values()) + chance.gauss(0.03, 0.09)))
        self.mood = "good" if self.content > 0.62 else "bad" if self.content < 0.38 else "mixed"

    def review(self, number: int) -> Review:
        framing = self.phrases["framing"]
        replies = self.chance.random() < self.place.quality - 0.35
        tone = "good" if self.mood == "good" else "bad"
        common = Review(
            review_date=self.day,
            language=self.language,
            title=self._say(framing["title"][self.mood]),
            trip_type=self.chance.choice(_TRIP_TYPES[self.place.source]),
            helpful_votes=self._votes(),
            reply=self._say(framing["reply"][tone]) if replies else None,
        )
        if self.place.source == "booking":
            return self._on_booking(common)
        return self._on_tripadvisor(common, number)

    def _opinions(self) -> dict[str, bool]:
        chance, place = self.chance, self.place
        aspects = list(self.phrases[place.kind])
        interest = [_INTEREST[place.kind].get(aspect, 1) for aspect in aspects]
        count = chance.randint(5, 8) if self.thorough else chance.randint(2, 4)
        # A visit tends to go well or badly as a whole.
        luck = chance.betavariate(2.5 * place.quality, 2.5 * (1 - place.quality))
        odds = dict.fromkeys(chance.choices(aspects, interest, k=count), luck)
        for story in STORIES:
            told = story.aspect in odds or chance.random() < _CHANCE_OF_TELLING_THE_STORY
            if story.place is place and told:
                odds[story.aspect] = story.after if self.day >= story.since else story.before
        return {aspect: chance.random() < odds[aspect] for aspect in odds}

    def _votes(self) -> int:
        exposure = 0.6 + (LAST_DAY - self.day).days / 1400
        return int(self.chance.gammavariate(3, 2.4 if self.thorough else 0.35) * exposure)

    def _on_booking(self, review: Review) -> Review:
        nights = self.chance.choice([1, 2, 2, 3, 3, 4, 5, 7, 10])
        return replace(
            review,
            review_id=f"{self.chance.getrandbits(64):016x}",
            liked=" ".join(self._remarks(True)) or None,
            disliked=" ".join(self._remarks(False)) or None,
            rating=float(round(2 + 8 * self.content)),
            rating_scale=10,
            room_type=self.chance.choice(_ROOMS),
            nights=nights,
            stay_date=self.day - timedelta(nights + self.chance.randint(1, 9)),
            author_country=self.chance.choice(_HOMES[self.language]),
        )

    def _on_tripadvisor(self, review: Review, number: int) -> Review:
        chance, framing = self.chance, self.phrases["framing"]
        own = framing[self.place.kind]
        first = self.mood != "bad"
        sentences = [self._say(own["opening"])] if self.thorough or chance.random() < 0.3 else []
        sentences += self._remarks(first) + self._remarks(not first)
        if self.thorough:
            sentences += [self._say([advice]) for advice in chance.sample(own["advice"], 2)]
        if self.mood != "mixed" and chance.random() < 0.5:
            sentences.append(self._say(framing["closing"][self.mood]))
        written = 1 + int(chance.lognormvariate(3 if self.thorough else 1.8, 1))
        ratio = chance.lognormvariate(0 if self.thorough else -0.9, 0.5)
        answered = min(LAST_DAY, self.day + timedelta(chance.randint(1, 9)))
        sub_ratings = {
            name: float(chance.randint(4, 5) if self.praised[aspect] else chance.randint(1, 2))
            for name, aspect in _SUB_RATINGS[self.place.kind].items()
            if aspect in self.praised
        }
        return replace(
            review,
            review_id=f"9{self.place.place_id[-3:]}{number:05}",
            text=" ".join(sentences),
            rating=float(round(1 + 4 * self.content)),
            rating_scale=5,
            author_review_count=written,
            author_helpful_votes=max(review.helpful_votes or 0, round(written * ratio)),
            reply_date=answered if review.reply else None,
            stay_date=self.day.replace(day=1) - timedelta(1),
            sub_ratings=sub_ratings or None,
        )

    def _remarks(self, praise: bool) -> list[str]:
        wordings = self.phrases[self.place.kind]
        return [
            self._say(wordings[aspect]["good" if praise else "bad"])
            for aspect, praised in self.praised.items()
            if praised == praise
        ]

    def _say(self, templates: list[str]) -> str:
        pick = self.chance.choice
        sentence = re.sub(r"\{(.*?)\}", lambda found: pick(found[1].split("|")), pick(templates))
        if "<dish>" in sentence:
            dishes = self.phrases["dishes"][pick(self.place.cuisines)]
            sentence = sentence.replace("<dish>", pick(dishes))
        return sentence.replace("<city>", self.place.city.name)
