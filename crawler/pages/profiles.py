"""Other sites: by a profile file of selectors, or by their schema.org markup alone."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cssselect import SelectorError
from lxml.etree import XPathError

from crawler.pages import schema_org
from crawler.pages.cards import PLACE_FIELDS, REVIEW_FIELDS, Rules, read_cards, read_place
from crawler.pages.document import Document, compiled, first_text, select
from crawler.pages.page import Link, Page, completed, united
from crawler.pages.values import listed
from db.errors import GuestlensError
from db.records import Place

_NEXT = "(//a | //link)[@rel='next']/@href"
_KEYS = {
    "listing": {"places", "next"},
    "place": set(PLACE_FIELDS),
    "review": {"card", "scale", "required", "ignore", "more", "next", *REVIEW_FIELDS},
}
_RULE_KEYS = {"select", "pattern", "unless", "empty", "name", "score"}


@dataclass(frozen=True)
class Profile:
    """How to read one site. With no selectors, it reads schema.org markup."""

    source: str
    hosts: list[str] = field(default_factory=list)
    kind: str | None = None
    browser: bool = False
    listing: Rules = field(default_factory=dict)
    place: Rules = field(default_factory=dict)
    review: Rules = field(default_factory=dict)


def load_profiles(folder: Path | None) -> list[Profile]:
    return [_load(path) for path in sorted(folder.glob("*.toml"))] if folder else []


def profile_for(url: str, profiles: list[Profile]) -> Profile | None:
    return next((p for p in profiles if host_of(url) in map(_bare, p.hosts)), None)


def host_of(url: str) -> str:
    return _bare(urlsplit(url).hostname or "")


def _bare(host: str) -> str:
    return host.lower().removeprefix("www.")


def parse_html(document: Document, profile: Profile) -> Page:
    place, reviews = schema_org.marked_up(document)
    place, doubt = completed(read_place(document.root, profile.place), place), None
    if profile.review:
        cards, doubt = read_cards(document, profile.review)
        reviews = united(reviews, cards)
    page = Page("place", profile.source, document.canonical, reviews=reviews, doubt=doubt)
    if not reviews and "places" in profile.listing:
        urls = [document.link(href) for href in _hrefs(document, profile.listing["places"])]
        page.links = [Link(url, url) for url in dict.fromkeys(urls) if url]
    following = (profile.listing if page.links else profile.review).get("next", _NEXT)
    page.next_url = document.link(next(iter(_hrefs(document, following)), None))
    if page.links:
        return replace(page, kind="search")
    if place.place_name or place.place_id:
        page.place = completed(Place(source=profile.source, place_kind=profile.kind), place)
    elif reviews:
        page.kind = "reviews"
    if not reviews and place.place_review_count != 0:
        return replace(page, kind="unknown", doubt=doubt or "no reviews were found on it")
    return page


def _hrefs(document: Document, selector: str) -> list[str | None]:
    return [
        node if isinstance(node, str) else first_text(node, "(descendant-or-self::*/@href)")
        for node in select(document.root, selector)
    ]


def _load(path: Path) -> Profile:
    try:
        given = {"source": path.stem} | tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if unknown := given.keys() - {"source", "hosts", "kind", "browser", *_KEYS}:
            raise ValueError(f"{min(unknown)} is not a setting")
        tables: dict[str, Any] = given | {"hosts": listed(given.get("hosts"))}
        profile = Profile(**tables)
        _check(profile)
    except (ValueError, TypeError, AttributeError, SelectorError, XPathError, re.error) as error:
        raise GuestlensError(
            f"The profile {path} cannot be used ({error}). Correct it, or move it away."
        ) from error
    return profile


def _check(profile: Profile) -> None:
    if not profile.hosts:
        raise ValueError("it names no hosts")
    if profile.review and "card" not in profile.review:
        raise ValueError("[review] needs a card selector")
    if "rating" in profile.review and not isinstance(profile.review.get("scale"), int):
        raise ValueError("[review] needs the scale of its rating, such as scale = 5")
    if unknown := set(profile.review.get("required", [])) - REVIEW_FIELDS.keys():
        raise ValueError(f"{min(unknown)} is not a field")
    for table, keys in _KEYS.items():
        for key, rules in getattr(profile, table).items():
            if key not in keys:
                raise ValueError(f"[{table}] has no field {key}")
            for rule in listed(rules) if key not in ("scale", "required") else []:
                _check_rule(key, {"select": rule} if isinstance(rule, str) else rule)


def _check_rule(key: str, rule: Rules) -> None:
    needed = {"select", "name", "score"} if key in ("sub_ratings", "place_scores") else {"select"}
    if not needed <= rule.keys() <= _RULE_KEYS:
        raise ValueError(f"the rule for {key} needs {', '.join(sorted(needed))}")
    for name in needed:
        compiled(rule[name])
    for name in rule.keys() & {"pattern", "unless"}:
        re.compile(rule[name])
