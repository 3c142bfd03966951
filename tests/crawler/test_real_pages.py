"""The parsers on real pages of both sites, against the values that they are known to hold."""

import json
import re
from dataclasses import replace

import pytest

from crawler.pages.blocks import block_reason
from crawler.pages.document import decoded
from crawler.pages.parsing import parse_page

PLACE_FIELDS = {"id": "place_id", "name": "place_name", "rating": "place_rating"} | {
    "review_count": "place_review_count"
}
REVIEW_FIELDS = {
    "id": "review_id",
    "date": "review_date",
    "machine_translated": "is_translated",
} | {"author_contributions": "author_review_count"}
EMBEDDED_DATA = "urqlSsrData|__WEB_CONTEXT__|data-capla-store-data"
# The expected values are those of the DOM. Its cut data block gives the same reviews, with ids.
CUT_BLOCK = "booking/hotel-2022-2.html"


@pytest.fixture(scope="module")
def pages(shared):
    expected = json.loads((shared / "pages/expected.json").read_text(encoding="utf-8"))
    return {
        name: (decoded((shared / "pages" / name).read_bytes()), values)
        for name, values in expected.items()
        if values.get("kind") not in (None, "robots")
    }


def as_expected(review, wanted):
    got = {key: getattr(review, REVIEW_FIELDS.get(key, key)) for key in wanted if key != "source"}
    for key in got.keys() & {"text", "liked", "disliked"}:
        got[key] = got[key] and " ".join(got[key].split())[:40]
    return got | {"date": got["date"] and str(got["date"]), "source": wanted["source"]}


def test_every_expected_value(pages):
    assert len(pages) >= 27
    for name, (text, wanted) in pages.items():
        page = parse_page(re.sub(EMBEDDED_DATA, "", text) if name == CUT_BLOCK else text)
        assert (page.kind, page.url, page.doubt) == (wanted["kind"], wanted["url"], None), name
        assert page.total == wanted.get("list_total", wanted.get("stated_total")), name
        assert len(page.reviews) == wanted.get("review_count", 0), name
        assert len(page.links) == wanted.get("place_count", 0), name
        keys = [link.key.rpartition("/")[2] for link in page.links[:2]]
        assert keys == wanted.get("first_places", []), name
        for key, value in wanted.get("place", {}).items():
            if key != "review_count_json_ld":
                assert getattr(page.place, PLACE_FIELDS.get(key, key)) == value, (name, key)
        for place_id, place_name in wanted.get("reviewed_places", {}).items():
            assert (page.place.place_id, page.place.place_name) == (place_id, place_name)
        from_dom = page.reviews[wanted.get("reviews_in_json", 0) :]
        for reviews, key in ((page.reviews, "first_reviews"), (from_dom, "first_dom_only_reviews")):
            for review, values in zip(reviews, wanted.get(key, []), strict=False):
                english = {"language": "en"} if values["language"] == "xu" else {}
                assert as_expected(review, values) == values | english, name


def test_blocks_are_recognised_and_no_other_page_is_taken_for_one(pages):
    blocked = {name for name, (text, _) in pages.items() if block_reason(text)}
    assert blocked == {name for name in pages if "/block-" in name}


def test_the_cards_alone_agree_with_the_embedded_data(pages):
    compared = 0
    for name, (text, wanted) in pages.items():
        if not (wanted.get("reviews_in_json") and name.endswith(".html")):
            continue
        cards = parse_page(re.sub(EMBEDDED_DATA, "", text)).reviews
        assert len(cards) == wanted["reviews_in_dom"], name
        whole = {review.review_id: review for review in parse_page(text).reviews}
        for card in cards if name.startswith("tripadvisor") else []:
            review = whole[card.review_id]
            for field in ("title", "text", "reply", "tip"):
                assert (getattr(card, field) or "").split() == (
                    getattr(review, field) or ""
                ).split()
            for field in ("rating", "helpful_votes", "author_review_count", "stay_date"):
                assert (getattr(card, field) or 0) == (getattr(review, field) or 0), (name, field)
            assert bool(card.is_translated) == bool(review.is_translated)
            compared += 1
    assert compared > 40


def test_a_cut_data_block_still_gives_its_whole_reviews(pages):
    text, _ = pages[CUT_BLOCK]
    reviews = parse_page(text).reviews
    shown = parse_page(re.sub(EMBEDDED_DATA, "", text)).reviews
    assert {card.is_cut for card in shown} == {True, False}
    for review, card in zip(reviews, shown, strict=True):
        assert " ".join(review.liked.split()).startswith(" ".join(card.liked.split()).rstrip("."))
        assert (len(card.liked) < len(review.liked) - 10) == card.is_cut
    assert all(review.review_id and review.rating and review.review_date for review in reviews)


def test_category_scores_have_one_name_in_every_language(pages):
    def place(name):
        return parse_page(pages[name][0]).place

    assert (
        place(CUT_BLOCK).place_scores.keys()
        == place("booking/hotel-2026-1.html").place_scores.keys()
    )
    turkish = parse_page(pages["tripadvisor/restaurant-ssr-1.html"][0]).reviews
    names = {name for review in turkish for name in review.sub_ratings or {}}
    assert names == place("tripadvisor/restaurant-container-1.html").place_scores.keys()


def test_no_reviewer_is_named(pages):
    for text, _ in pages.values():
        for review in parse_page(text).reviews:
            # Guests and owners may write names themselves.
            facts = replace(review, text=None, liked=None, disliked=None, reply=None)
            assert not re.search(r"(?i)guest ?\d", repr(facts))


def test_a_page_that_lost_its_reviews_is_in_doubt(pages):
    for name, (text, wanted) in pages.items():
        if name.startswith("tripadvisor") and wanted.get("review_count"):
            renamed = re.sub(r"reviews|reviewCard|HR_CC_CARD|reviewSelector", "opinions", text)
            assert parse_page(renamed).doubt, name


def test_pages_without_any_script_as_mhtml_keeps_them(pages):
    for name, (text, wanted) in pages.items():
        page = parse_page(re.sub(r"(?s)<script.*?</script>", "", text))
        if "place" in wanted:
            facts = (page.place.place_id, page.place.place_name)
            assert facts == (wanted["place"]["id"], wanted["place"]["name"]), name
            assert page.place.city in (wanted["place"]["city"], None), name
            assert page.place.place_rating in (wanted["place"]["rating"], None), name
            assert page.place.stars == wanted["place"]["stars"], name
            assert len(page.reviews) == wanted["reviews_in_dom"], name
        elif "places_in_dom" in wanted and name.endswith(".html"):
            assert (
                len([link for link in page.links if link.place.place_name])
                == wanted["places_in_dom"]
            )


def test_a_listing_leads_only_to_the_host_that_served_it(pages):
    for text, wanted in pages.values():
        if wanted["kind"] == "search" and wanted["url"]:
            links = parse_page(
                text, re.sub(r"^https://[^/]+", "http://127.0.0.1:1", wanted["url"])
            ).links
            assert len(links) == wanted["place_count"]
            assert all(link.url.startswith("http://127.0.0.1:1/") for link in links)
