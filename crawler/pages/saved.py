"""Pages that users saved from their own browser: HTML, MHTML, HAR and single responses."""

import base64
import email.policy
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from crawler.pages.booking import ANY_PLACE, hotel_link
from crawler.pages.document import decoded
from crawler.pages.kinds import kind_of
from crawler.pages.page import Page, completed, observations, united
from crawler.pages.parsing import parse_page, source_of
from crawler.pages.profiles import Profile, load_profiles
from crawler.pages.values import as_text, dig, listed, loaded, objects
from db.batches import conform, from_observations
from db.errors import GuestlensError
from db.records import Place, Review

_SUFFIXES = {".html", ".htm", ".xhtml", ".mhtml", ".mht", ".har"}
_ANSWER = re.compile(
    rb'"(reviewListFrontend|ReviewsProxy_getReviewListPageForLocation|reviewListPage'
    rb'|basicPropertyData)"\s*:|"__typename":\s*"ReviewCard"|^\W*log"\s*:\s*\{'
)
_LARGEST_FILE = 1024**3
_FAULTS = {
    "blocked": "it is the site's check for robots, or its refusal, and holds no reviews",
    "not_found": "it is the site's page for an address that does not exist",
}


class NamesNoPlace(GuestlensError):
    """A saved page has reviews, and nothing says whose they are."""


def is_saved_page(path: Path) -> bool:
    """Whether the file is for `read_saved`, and not a table."""
    if path.suffix.lower() == ".json" and path.is_file():
        with path.open("rb") as file:
            return _ANSWER.search(file.read(100_000)) is not None
    return path.suffix.lower() in _SUFFIXES


def read_saved(
    path: Path, *, place: str | None = None, kind: str | None = None, profiles: Path | None = None
) -> pa.Table:
    """The file's places and reviews as batch rows, and a rejected row for each unreadable page.

    `place` and `kind` are for reviews that name no place. `profiles` is the folder of profiles.
    """
    found: dict[object, tuple[Place, list[Review]]] = {}
    faults = []
    for page in _pages(path, load_profiles(profiles)):
        if fault := _FAULTS.get(page.kind, page.doubt):
            faults.append(fault)
        if quotes := [review for review in page.reviews if _is_quote(review, page.source)]:
            page.reviews = [review for review in page.reviews if review not in quotes]
            faults.append(
                f"its {len(quotes)} featured quotes have no id, date or score to tell them by"
            )
        about = page.place or Place(source=page.source, place_name=place)
        if page.reviews and not (about.place_id or about.place_name):
            raise NamesNoPlace(
                f"{path.name} does not say which place its reviews are about. "
                "Name it with --place NAME."
            )
        shown = [(link.place, list[Review]()) for link in page.links if link.place]
        if page.reviews or (page.place and not fault):
            shown.append((completed(about, Place(place_kind=kind)), page.reviews))
        for seen, reviews in shown:
            key = (seen.source, seen.place_id or (seen.place_name, seen.city))
            earlier, known = found.get(key, (seen, []))
            found[key] = (completed(seen, earlier), _joined(known, reviews))
    if not found:
        cause = faults[0] if faults else "it holds no reviews"
        raise GuestlensError(
            f"Nothing can be read from {path.name}: {cause}. "
            "Open the reviews in your browser and save the page once they show."
        )
    rows = from_observations(
        seen
        for about, reviews in found.values()
        for seen in observations(replace(about, place_kind=kind_of(about, reviews)), reviews)
    )
    reasons = [f"A page was not read in full: {fault}." for fault in faults]
    rejected = pa.table({"record": ["rejected"] * len(reasons), "reason": reasons})
    return pa.concat_tables([rows, conform(rejected)])


def _is_quote(review: Review, source: str | None) -> bool:
    """Stored, it would count a second time once its whole review arrives."""
    return source == ANY_PLACE.source and not (
        review.review_id or review.review_date or review.rating
    )


def _joined(known: list[Review], more: list[Review]) -> list[Review]:
    """Forms with an id are left for the warehouse to merge, which prefers the whole original."""
    named = [review for review in known + more if review.review_id]
    unnamed = [[review for review in part if not review.review_id] for part in (known, more)]
    return united(named, united(*unnamed))


def _pages(path: Path, profiles: list[Profile]) -> Iterator[Page]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise GuestlensError(f"{path.name} is over 1 GB. Save it in smaller parts.")
        content = path.read_bytes()
    except OSError as error:
        raise GuestlensError(f"Cannot read {path} ({error.strerror}). Check the name.") from error
    if path.suffix.lower() in (".mhtml", ".mht"):
        # The first HTML part is the page. Later ones are its frames.
        parts = email.message_from_bytes(content, policy=email.policy.default).walk()
        for part in [part for part in parts if part.get_content_type() == "text/html"][:1]:
            body: Any = part.get_payload(decode=True)
            url = "".join(part.get("Content-Location", "").split())
            yield parse_page(decoded(body, part["Content-Type"]), url, profiles)
        return
    text = decoded(content)
    data = loaded(text)
    if entries := dig(data, "log", "entries"):
        for entry in listed(entries):
            yield from _recorded(entry, profiles)
    elif path.suffix.lower() == ".har":
        raise GuestlensError(f"{path.name} is empty, cut off or no HAR file. Export it again.")
    else:
        yield from _answers(text, data, None, profiles)


def _answers(text: str, data: Any, url: str | None, profiles: list[Profile]) -> list[Page]:
    """One response may answer several queries, each about another place."""
    if not dig(data, 1, "data"):
        return [parse_page(text, url, profiles)]
    pages = [parse_page(json.dumps(answer), url) for answer in data]
    return [page for page in pages if page.kind != "unknown"] or pages[:1]


def _recorded(entry: Any, profiles: list[Profile]) -> Iterator[Page]:
    url, content = str(dig(entry, "request", "url")), dig(entry, "response", "content")
    media, text = str(dig(content, "mimeType")), as_text(dig(content, "text"))
    if not url.startswith("http") or not re.search("html|json", media):
        return
    if not text:
        asked = str(dig(entry, "request", "postData", "text"))
        if "ReviewList" in asked and dig(entry, "response", "status") == 200:
            yield Page("unknown", doubt="the file has a review list's request but not its content")
        return
    if dig(content, "encoding") == "base64":
        text = decoded(base64.b64decode(text + "=="), media)
    for page in _answers(text, loaded(text), url, profiles):
        if page.source == ANY_PLACE.source and page.kind == "reviews" and not page.place:
            sent = objects(loaded(dig(entry, "request", "postData", "text")))
            if hotel := next(
                (as_text(item["hotelId"]) for item in sent if "hotelId" in item), None
            ):
                page.place = replace(ANY_PLACE, place_id=hotel)
        # A recording holds everything that the browser fetched, and most of it is beside the point.
        expected = source_of(url) and (hotel_link(url) or "_Review-" in url or "graphql" in url)
        if page.reviews or (page.kind != "unknown" and expected):
            yield page
