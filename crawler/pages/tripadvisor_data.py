"""The data that Tripadvisor embeds in its pages and sends from its GraphQL endpoint."""

import binascii
import json
from contextlib import suppress
from typing import Any

from crawler.pages.document import Document
from crawler.pages.values import (
    as_count,
    as_date,
    as_number,
    as_scores,
    as_text,
    dig,
    listed,
    loaded,
)
from db.records import Review

_SCALE = 5
_REVIEW_KEYS = ("id", "title", "text", "rating", "publishedDate")


def embedded_results(document: Document) -> list[Any]:
    """The answers to the queries that made the page, followed by its older Redux state."""
    for script in document.scripts:
        address, code = script.get("src") or "", script.text or ""
        if address.startswith("data:") and "urqlSsrData" in address:
            code = _unquoted(address)
        if "urqlSsrData" in code:
            state = loaded(_json_after(code, "JSON.parse("))
        elif "__WEB_CONTEXT__" in code:
            state = _json_after(code, "pageManifest:")
        else:
            continue
        results = dig(state, "urqlSsrData", "results") or dig(state, "urqlCache", "results")
        if isinstance(results, dict):
            answers = [loaded(dig(result, "data")) for result in results.values()]
            return [*answers, {"redux": dig(state, "redux", "api", "responses")}]
    return []


def _unquoted(address: str) -> str:
    # Percent-encoding is quoted-printable with another mark, and that decoder is written in C.
    return binascii.a2b_qp(address.replace("=", "=3D").replace("%", "=").encode()).decode(
        errors="replace"
    )


def _json_after(code: str, marker: str) -> Any:
    with suppress(ValueError, RecursionError):
        start = code.rindex(marker, 0, code.index("urql")) + len(marker)
        return json.JSONDecoder().raw_decode(code[start:].lstrip())[0]
    return None


def is_review_list(item: dict[str, Any]) -> bool:
    return "totalCount" in item and isinstance(item.get("reviews"), list)


def read_list(review_list: Any) -> tuple[list[Review], str | None]:
    """The list's reviews, and any doubt about its layout."""
    items = [item for item in listed(dig(review_list, "reviews")) if isinstance(item, dict)]
    lost = [key for key in _REVIEW_KEYS if items and not any(key in item for item in items)]
    doubt = f"no review has a field named {lost[0]}" if lost else None
    return [_review(item) for item in items], doubt


def _review(item: dict[str, Any]) -> Review:
    totals = dig(item, "userProfile", "contributionCounts")
    home = as_text(dig(item, "userProfile", "hometown", "location", "additionalNames", "long"))
    rating = as_number(item.get("rating"))
    tip = item.get("roomTip", dig(item, "reviewTip", "responseData"))
    return Review(
        review_id=as_text(item.get("id")),
        review_date=as_date(item.get("publishedDate") or item.get("createdDate")),
        language=as_text(item.get("language")),
        title=as_text(item.get("title")),
        text=as_text(item.get("text")),
        rating=rating,
        rating_scale=None if rating is None else _SCALE,
        trip_type=as_text(dig(item, "tripInfo", "tripType")),
        stay_date=as_date(dig(item, "tripInfo", "stayDate")),
        helpful_votes=as_count(item.get("helpfulVotes")),
        author_review_count=as_count(dig(totals, "sumAllUgc")),
        author_helpful_votes=as_count(dig(totals, "helpfulVote")),
        author_country=home and home.rpartition(", ")[2],
        reply=as_text(dig(item, "mgmtResponse", "text")),
        reply_date=as_date(dig(item, "mgmtResponse", "publishedDate")),
        tip=as_text(dig(tip, "text") or tip),
        is_translated=item.get("translationType") == "MACHINE",
        original_language=as_text(item.get("originalLanguage")),
        sub_ratings=as_scores(
            (dig(sub, "ratingLabel") or dig(sub, "ratingLabelLocalizedString"), dig(sub, "rating"))
            for sub in listed(item.get("additionalRatings"))
        ),
    )
