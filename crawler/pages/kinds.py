"""Whether a place is a hotel or a restaurant, where its page does not say."""

import re

from crawler.pages import booking
from db.records import Place, Review

_SCORED = {
    "hotel": {"rooms", "sleep_quality"},
    "restaurant": {"food", "atmosphere"},
}
_SPOKEN_OF = {
    "hotel": re.compile(
        r"(?i)\b(?:h[oô]tel|rooms?\b|stay|beds?\b|albergo|camer[ae]\b|soggiorn|chambre|séjour"
        "|zimmer|aufenthalt|habitaci|estancia|ξενοδοχ|δωμάτι|διαμον)"
    ),
    "restaurant": re.compile(
        r"(?i)\b(?:restaur|food|meal|dinner|lunch|dish|men[uùú]|wait(?:er|ress)|pizz|ristorant|cibo"
        r"|piatt|cena|pranzo|repas|plats?\b|serveu|essen|gericht|comida|plato|εστιατ|φαγητ|πιάτ)"
    ),
}
_FEWEST_REVIEWS = 2


def kind_of(place: Place, reviews: list[Review]) -> str | None:
    """The stated kind, or else the one that its site, its scores or its guests' words show."""
    if place.place_kind:
        return place.place_kind
    if place.source == booking.SOURCE:
        return booking.ANY_PLACE.place_kind
    scored = {*(place.place_scores or ()), *(n for r in reviews for n in r.sub_ratings or ())}
    for kind, names in _SCORED.items():
        if scored & names:
            return kind
    texts = [f"{r.title} {r.text} {r.liked} {r.disliked}" for r in reviews]
    lodging, dining = (
        sum(bool(words.search(text)) for text in [place.place_name or "", *texts])
        for words in _SPOKEN_OF.values()
    )
    # A hotel's guests speak of food far more often than a restaurant's do of rooms.
    if dining >= max(_FEWEST_REVIEWS, 3 * lodging):
        return "restaurant"
    return "hotel" if lodging >= max(_FEWEST_REVIEWS, dining) else None
