"""The one way into the parsers, for spiders and saved pages alike."""

import re
from collections.abc import Sequence

from crawler.pages import booking, profiles, tripadvisor
from crawler.pages.blocks import block_reason
from crawler.pages.document import Document
from crawler.pages.page import Page
from crawler.pages.values import loaded

_MOST_TAGS = 1_000_000


def source_of(url: str) -> str | None:
    """The built-in site that an address belongs to, by its host or, on a copy, by its path."""
    host = profiles.host_of(url)
    if re.search(r"(^|\.)booking\.com$", host):
        return booking.SOURCE
    if tripadvisor.PLACE_PATH.search(url) or tripadvisor.LISTING_PATH.search(url):
        return tripadvisor.SOURCE
    if re.search(r"(^|\.)tripadvisor\.[a-z.]{2,6}$", host):
        return tripadvisor.SOURCE
    # Other sites have paths like these too.
    is_copy = re.fullmatch(r"127\.[\d.]+|::1|localhost|web\.archive\.org", host)
    if is_copy and (booking.HOTEL_PATH.search(url) or booking.LISTING_PATH.search(url)):
        return booking.SOURCE
    return None


def parse_page(text: str, url: str | None = None, known: Sequence[profiles.Profile] = ()) -> Page:
    """Parse HTML or JSON that came from `url`. `known` are the profiles of other sites."""
    if text.count("<") > _MOST_TAGS:
        return Page("unknown", doubt=f"it is past the limit of {_MOST_TAGS:,} tags")
    try:
        return _parse(text, url, known)
    except RecursionError:
        return Page("unknown", doubt="it is nested too deeply")


def _parse(text: str, url: str | None, known: Sequence[profiles.Profile]) -> Page:
    if block_reason(text):
        return Page("blocked")
    if re.match(r"\s*[\[{]", text):
        data = loaded(text)
        page = booking.parse_answer(data, url or "") or tripadvisor.parse_answer(data)
        return page or Page("unknown", doubt="it is no review list that Guestlens knows")
    document = Document(text, url)
    if profile := profiles.profile_for(document.url, list(known)):
        return profiles.parse_html(document, profile)
    source = source_of(document.url)
    for site in (booking, tripadvisor):
        if source == site.SOURCE or (not document.url and site.MARKS.search(text)):
            return site.parse_html(document)
    return profiles.parse_html(document, profiles.Profile(profiles.host_of(document.url) or "file"))
