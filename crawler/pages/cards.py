"""Reading records from markup by selectors, as the layout and profile files give them."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import fields
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from crawler.pages.document import Document, Element, select, text_of
from crawler.pages.page import united
from crawler.pages.values import as_count, as_date, as_number, as_rating, as_scores, listed
from db.placeholders import PLACEHOLDER
from db.records import Place, Review

Rules = dict[str, Any]

REVIEW_FIELDS = {field.name: field.type for field in fields(Review)}
PLACE_FIELDS = {field.name: field.type for field in fields(Place)}
_TYPES = REVIEW_FIELDS | PLACE_FIELDS
_PROSE = ("text", "liked", "disliked", "reply", "tip")
_ELLIPSIS = re.compile(r"\s*(\.\.\.|…)$")
_ENOUGH_CARDS_TO_DOUBT = 3


@cache
def layouts(site: str) -> dict[str, Rules]:
    path = Path(__file__).with_name("layouts") / f"{site}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def site_cards(
    document: Document, site: str, known: list[Review]
) -> tuple[list[Review], str | None]:
    """`known` and what the page's cards add to it, in any layout of a built-in site."""
    reviews, doubt = known, None
    for rules in layouts(site).values():
        if rules["marker"] in document.text:
            cards, lacking = read_cards(document, rules, {review.review_id for review in reviews})
            reviews, doubt = united(reviews, cards), doubt or lacking
    return reviews, doubt


def read_cards(
    document: Document, rules: Rules, known_ids: Collection[str | None] = ()
) -> tuple[list[Review], str | None]:
    """The reviews on the cards that `known_ids` lacks, and any doubt about the layout."""
    reviews = []
    cards = 0
    for card in select(document.root, rules["card"]):
        known = _field(card, "review_id", rules.get("review_id"), document.language, ())
        if known and known in known_ids:
            continue
        cards += 1
        review = _review(card, rules, document.language)
        if review.text or review.liked or review.disliked or review.rating is not None:
            reviews.append(review)
    if cards and not reviews:
        return [], "its review cards give neither text nor a rating"
    for name in rules.get("required", []) if cards >= _ENOUGH_CARDS_TO_DOUBT else []:
        if all(getattr(review, name) is None for review in reviews):
            return reviews, f"no review card gives its {name}"
    return reviews, None


def read_place(root: Element, rules: Rules) -> Place:
    return Place(**_fields(root, rules, PLACE_FIELDS, "en", ()))


def shown_place(root: Element, layout: str) -> Place:
    return read_place(root, layouts("places")[layout])


def _review(card: Element, rules: Rules, language: str) -> Review:
    hidden = select(card, rules["more"]) if "more" in rules else []
    skipped = [*hidden, *(select(card, rules["ignore"]) if "ignore" in rules else [])]
    values = _fields(card, rules, REVIEW_FIELDS, language, skipped)
    if hidden and values.get("text"):
        values["text"] = f"{_ELLIPSIS.sub('', values['text'])} {text_of(hidden[0], skipped)}"
    if values.get("is_cut"):
        # Sites show "More" under whole texts too.
        texts = (values.get(name) or "" for name in ("text", "liked", "disliked"))
        values["is_cut"] = any(map(_ELLIPSIS.search, texts))
    if values.get("rating") is not None:
        values["rating_scale"] = rules["scale"]
    return Review(**values)


def _fields(
    root: Element, rules: Rules, names: Collection[str], language: str, skipped: Collection[Element]
) -> dict[str, Any]:
    return {
        name: _field(root, name, rule, language, skipped)
        for name, rule in rules.items()
        if name in names
    }


def _field(
    root: Element, name: str, rules: Any, language: str, skipped: Collection[Element]
) -> Any:
    """The first value that a rule gives. A rule is a selector, or a table with one."""
    kind = _TYPES[name]
    for given in listed(rules):
        rule = {"select": given} if isinstance(given, str) else given
        nodes = select(root, rule["select"])
        if not nodes:
            continue
        if kind == bool | None:
            return True
        if kind == list[str] | None:
            return [text.strip("• ") for node in nodes if (text := text_of(node))] or None
        if kind == dict[str, float] | None:
            return as_scores(
                (
                    _field(node, "title", rule["name"], language, ()),
                    _field(node, "rating", rule["score"], language, ()),
                )
                for node in nodes
            )
        for node in nodes:
            value = _converted(name, _matched(text_of(node, skipped), rule), language)
            if value is not None:
                return value
        if "empty" in rule:
            return rule["empty"]
    return None


def _matched(text: str, rule: Rules) -> str:
    if "unless" in rule and re.search(rule["unless"], text):
        return ""
    if "pattern" not in rule:
        return text
    found = re.search(rule["pattern"], text, re.DOTALL)
    return (found[found.lastindex or 0] or "").strip() if found else ""


def _converted(name: str, text: str, language: str) -> Any:
    kind = _TYPES[name]
    if not text or re.match(PLACEHOLDER, text):
        return None
    if name in ("rating", "place_rating", "stars"):
        return as_rating(text)
    if kind == float | None:
        return as_number(text)
    if kind == int | None:
        return as_count(text)
    if kind == date | None:
        return as_date(text, language, month_is_enough=name == "stay_date")
    return text if name in _PROSE else " ".join(text.split())
