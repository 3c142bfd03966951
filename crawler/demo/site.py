"""What the two demo sites have in common."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from html import escape
from random import Random
from typing import Any

from crawler.demo.catalogue import Entry
from crawler.demo.faults import Faults
from db.records import Place, Review

_STYLE = "body{font:16px/1.5 sans-serif;max-width:50em;margin:auto}div{white-space:pre-line}"


@dataclass
class Reply:
    text: str
    status: int = 200
    content_type: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)


class Site(ABC):
    """`requests` lists the paths that were asked for, and `notice` says whose the reviews are."""

    disallowed: tuple[str, ...]
    challenge: Reply

    def __init__(self, entries: list[Entry], faults: Faults, notice: str) -> None:
        self.entries = {entry.number: entry for entry in entries}
        self.faults, self.notice = faults, notice
        self.requests: list[str] = []
        self.chance = Random(0)

    @abstractmethod
    def listings(self) -> dict[str, str]:
        """The title of each listing, by its path."""

    @abstractmethod
    def page(self, path: str, body: bytes) -> Reply | None:
        """The reply for a path of this site, or None if there is no such page."""

    def reply(self, path: str, body: bytes) -> Reply:
        if path == "/robots.txt":
            rules = ["User-agent: *", *(f"Disallow: {start}" for start in self.disallowed)]
            if self.faults.crawl_delay:
                rules.append(f"Crawl-delay: {self.faults.crawl_delay}")
            return Reply("\n".join(rules), content_type="text/plain")
        if len(self.requests) > self.faults.block_after:
            return self.challenge
        if path == "/":
            links = [
                f'<li><a href="{escape(address)}">{escape(title)}</a></li>'
                for address, title in self.listings().items()
            ]
            return self.html("Demo site", f"<ul>{''.join(links)}</ul>")
        return self.page(path, body) or self.html("Not found", "", "b2error404Page", status=404)

    @property
    def has_new_layout(self) -> bool:
        return len(self.requests) > self.faults.new_layout_after

    def shown(self, entry: Entry) -> tuple[list[Review], int]:
        """The place's list of reviews, and the length that the site states for it."""
        reviews = self.faults.shown(entry.reviews, len(self.requests), self.chance)
        return reviews, len(reviews) + int(self.faults.overstate)

    def html(
        self, title: str, body: str, body_id: str = "", head: str = "", status: int = 200
    ) -> Reply:
        return Reply(
            f'<!DOCTYPE html><html lang="en-gb"><head><meta charset="utf-8">'
            f"<title>{escape(title)}</title><style>{_STYLE}</style>{head}</head>"
            f'<body id="{body_id}"><p><em>{self.notice}</em></p>'
            f'<h1 class="pp-header__title">{escape(title)}</h1>'
            f"{body}</body></html>",
            status,
        )


def script(data: Any, attributes: str) -> str:
    return f"<script {attributes}>{json.dumps(data).replace('<', chr(92) + 'u003c')}</script>"


def place_head(place: Place, schema_type: str, locality: str | None) -> str:
    """A place's JSON-LD, and its canonical link if the table gives it an address."""
    linked = {
        "@context": "https://schema.org",
        "@type": schema_type,
        "name": place.place_name,
        "priceRange": place.price_band,
        "aggregateRating": {
            "@type": "AggregateRating",
            "ratingValue": place.place_rating,
            "reviewCount": place.place_review_count,
        },
        "address": {
            "@type": "PostalAddress",
            "streetAddress": escape(place.address or ""),
            "addressLocality": escape(locality or ""),
            "postalCode": place.postal_code,
            "addressRegion": place.region,
            "addressCountry": place.country,
        },
    }
    canonical = (
        f'<link rel="canonical" href="{escape(place.place_url)}">' if place.place_url else ""
    )
    return canonical + script(linked, 'type="application/ld+json"')
