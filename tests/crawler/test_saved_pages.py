"""Pages saved from a browser, and the layouts that only such pages still have."""

import base64
import json
from dataclasses import replace
from datetime import date
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.demo.booking_site import BookingSite, hotel_path
from crawler.demo.catalogue import catalogue
from crawler.demo.faults import Faults
from crawler.demo.tripadvisor_site import TripadvisorSite, place_path
from crawler.pages.parsing import parse_page
from crawler.pages.saved import read_saved
from crawler.pages.tripadvisor import at_offset
from crawler.pages.values import as_count, as_date, as_rating
from db.batches import from_observations
from db.errors import GuestlensError
from db.records import Review
from etl.importing import import_files


def tripadvisor_page(observations, offset=0):
    [entry] = catalogue(from_observations(observations))["tripadvisor"]
    path = at_offset(place_path(entry), offset)
    return f"https://www.tripadvisor.com{path}", TripadvisorSite([entry], Faults(), "").page(
        path, b""
    ).text


def recorded(url, text, sent=None, media="text/html"):
    content = {
        "mimeType": media,
        "encoding": "base64",
        "text": base64.b64encode(text.encode()).decode(),
    }
    request = {"url": url, "postData": {"text": json.dumps(sent)}}
    return {"request": request, "response": {"status": 200, "content": content}}


def test_a_folder_of_html_mhtml_and_har(some, workspace, stored_ids, query, tmp_path):
    folder = tmp_path / "saved"
    folder.mkdir()
    visited, booked = some("tripadvisor", 1, 20), some("booking", 1, 20)
    (folder / "first.html").write_text(tripadvisor_page(visited)[1], encoding="utf-8")
    url, text = tripadvisor_page(visited, 10)
    archive = EmailMessage()
    archive.add_related(text, "html", cte="quoted-printable", headers=[f"Content-Location: {url}"])
    archive.add_related("<html>An advertisement's frame</html>", "html")
    (folder / "second.mhtml").write_bytes(bytes(archive))

    [entry] = catalogue(from_observations(booked))["booking"]
    site, host = BookingSite([entry], Faults(), ""), "https://www.booking.com"
    entries = [
        recorded(host + hotel_path(entry), site.page(hotel_path(entry), b"").text),
        recorded("https://ads.example/frame", "<html>Buy</html>"),
        recorded(f"{host}/dml/graphql", '{"data": {"weather": 1}}', media="application/json"),
    ]
    for skip in (0, 10, 10):
        asked = {"hotelId": entry.number, "skip": skip, "limit": 10, "sorter": "NEWEST_FIRST"}
        sent = {"variables": {"input": asked}, "extensions": {"token": site.token}}
        answer = site.page("/dml/graphql", json.dumps(sent).encode()).text
        entries.append(recorded(f"{host}/dml/graphql", answer, sent, "application/json"))
    entries.append(recorded(host + hotel_path(entry), site.challenge.text))
    (folder / "visit.har").write_text(json.dumps({"log": {"entries": entries}}), encoding="utf-8")

    list(import_files(workspace, [folder]))
    assert stored_ids() == sorted(seen.review.review_id for seen in visited + booked)
    assert query("select name from places order by name") == [
        ("Hotel Fenicottero Blu",),
        ("Palazzo del Vento Gentile",),
    ]
    [(reason,)] = query("select reason from rejected_rows")
    assert "check for robots" in reason


@pytest.mark.parametrize("order", [1, -1])
def test_the_whole_original_stands_for_its_other_forms(some, workspace, query, tmp_path, order):
    [seen] = some("tripadvisor", 1, 1)
    review, (url, original) = seen.review, tripadvisor_page([seen])
    translated = replace(review, text="Tradotto.", language="xx", is_translated=True)
    cut = (
        f'<html><link rel="canonical" href="{url}"><div class="reviewSelector" '
        f'data-reviewid="{review.review_id}"><p class="partial_entry">{review.text[:20]}...'
        '<span class="taLnk">More</span></p></div></html>'
    )
    assert parse_page(cut).reviews[0].is_cut
    forms = [original, tripadvisor_page([replace(seen, review=translated)])[1], cut]
    for text in forms[::order]:
        (tmp_path / "page.html").write_text(text, encoding="utf-8")
        list(import_files(workspace, [tmp_path / "page.html"]))
    assert query("select text, language, is_cut, is_translated from reviews") == [
        (review.text, review.language, False, False)
    ]


def test_every_real_page_imports_or_says_why_not(shared):
    expected = json.loads((shared / "pages/expected.json").read_text(encoding="utf-8"))
    for name, values in expected.items():
        if values.get("kind") in ("blocked", "not_found"):
            with pytest.raises(GuestlensError, match=r"check for robots|does not exist"):
                read_saved(shared / "pages" / name)
        elif values.get("kind") in ("place", "reviews", "search"):
            records = read_saved(shared / "pages" / name, place="Inn")["record"].to_pylist()
            assert records.count("review") == values.get("review_count", 0), name
            assert "rejected" not in records
    with pytest.raises(GuestlensError, match="--place"):
        read_saved(shared / "pages/booking/panel-cards-1.html")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.html", b""), ("a.html", b"<p>Hello"), ("a.mht", b"\x00\xff"), ("a.har", b'{"log": {"ent')],
)
def test_a_file_without_reviews_is_no_empty_success(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GuestlensError, match=name):
        read_saved(tmp_path / name)


@given(st.data())
def test_a_damaged_page_never_breaks_a_parser(some, data):
    url, text = tripadvisor_page(some("tripadvisor", 1, 3))
    start = data.draw(st.integers(0, len(text)))
    page = parse_page(text[:start] + text[start + data.draw(st.integers(0, 3000)) :], url)
    assert page.reviews or page.doubt


def test_bookings_older_review_list():
    [review] = parse_page("""<html lang="en-gb"><ul class="review_list">
      <li class="review_list_new_item_block" data-review-url="ab12">
        <span class="bui-avatar-block__title">Ann</span>
        <span class="bui-avatar-block__subtitle">Malta</span>
        <div class="c-review-block__room-info-row">Twin Room</div>
        <ul class="c-review-block__stay-date"><li>3 nights ·
          <span class="c-review-block__date">April 2024</span></li></ul>
        <ul class="review-panel-wide__traveller_type"><li>Couple</li></ul>
        <span class="c-review-block__date">Reviewed: 2 May 2024</span>
        <h3 class="c-review-block__title">Nice</h3><div class="bui-review-score__badge">7.0</div>
        <div class="c-review__row"><span class="c-review__prefix--color-green">Liked</span>
          <span class="c-review__body" lang="it">La vista</span></div>
        <div class="c-review__row lalala"><span class="c-review__body">Il letto</span></div>
        <p class="review-helpful__vote-others-helpful">2 people found this helpful</p>
        <span class="c-review-block__response__body">Grazie</span></li></ul></html>""").reviews
    assert review == Review(
        review_id="ab12", review_date=date(2024, 5, 2), language="it", title="Nice",
        liked="La vista", disliked="Il letto", rating=7, rating_scale=10, trip_type="Couple",
        room_type="Twin Room", nights=3, helpful_votes=2, reply="Grazie",
        stay_date=date(2024, 4, 30), author_country="Malta",
    )  # fmt: skip


def test_bookings_oldest_review_list():
    [review] = parse_page("""<html><li class="review_item">
      <p class="review_item_date">Reviewed: March 9, 2019</p>
      <div class="review_item_user_review_count">12 Reviews</div>
      <div class="review_item_review_score">9.2</div>
      <div class="review_item_header_content">“Calm”</div>
      <ul class="review_item_info_tags"><li>• Business trip</li><li>• Solo traveller</li>
        <li>• Superior Double Room</li><li>• Stayed 2 nights</li><li>• With a pet</li></ul>
      <p class="review_neg">\ub209Slow lift</p>
      <p class="review_pos">\ub207Quiet</p></li></html>""").reviews
    assert review == Review(
        review_date=date(2019, 3, 9), title="Calm", liked="Quiet", disliked="Slow lift", rating=9.2,
        rating_scale=10, trip_type="Solo traveller", room_type="Superior Double Room", nights=2,
        author_review_count=12,
        tags=["Business trip", "Solo traveller", "Superior Double Room",
              "Stayed 2 nights", "With a pet"],
    )  # fmt: skip


def test_tripadvisors_2015_layout():
    page = parse_page("""<html><link rel="canonical"
      href="http://www.tripadvisor.com/Restaurant_Review-g1-d77-Reviews-Diner-Town.html">
      <h1>The Diner</h1><span property="v:postal-code">20001</span>
      <div class="reviewSelector" id="review_31"><span class="noQuotes">Good</span>
        <div class="totalReviewBadge"><span class="badgeText">1,204 reviews</span></div>
        <div class="helpfulVotesBadge"><span class="badgeText">30 helpful votes</span></div>
        <div class="rating"><img alt="4 of 5 stars">
          <span class="ratingDate">Reviewed October 3, 2015</span></div>
        <p class="partial_entry">We had the...<span class="partnerRvw">More</span></p>
        <span class="numHlpIn">2</span>
        <div class="mgrRspnInline"><p class="partial_entry">Thanks</p></div></div></html>""")
    assert (page.place.place_id, page.place.place_name, page.place.postal_code) == (
        "77",
        "The Diner",
        "20001",
    )
    assert page.reviews == [
        Review(
            review_id="31", review_date=date(2015, 10, 3), title="Good", text="We had the...",
            rating=4, rating_scale=5, helpful_votes=2, author_review_count=1204,
            author_helpful_votes=30, reply="Thanks", is_cut=True,
        )
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("it", "Data della recensione: 5 novembre 2026"),
        ("el", "Γράφτηκε στις 5 Νοεμβρίου 2026"),
        ("es", "Comentó el: 5 de noviembre de 2026"),
        ("de", "Bewertet: 5. November 2026"),
        ("ru", "Опубликовано 5 ноября 2026 г."),
        ("en-US", "Written Nov 5, 2026"),
        ("en-US", "11/05/2026"),
        ("en-gb", "05/11/2026"),
        ("ja", "2026年11月5日"),
    ],
)
def test_dates_in_prose(language, text):
    assert as_date(text, language) == date(2026, 11, 5)


def test_values_as_pages_write_them():
    assert [as_rating(t) for t in ("5 baloncuk üzerinden 1", "4,5 sur 5", "bubble_35")] == [
        1,
        4.5,
        3.5,
    ]
    assert [as_count(t) for t in ("1.234 avis", "1\u202f234", "2 nights", "none")] == [
        1234,
        1234,
        2,
        None,
    ]
    assert as_date("May 2023") is as_date("31 February 2023") is None


def test_featured_quotes_that_cannot_be_told_apart_are_left_out(tmp_path):
    (tmp_path / "inn.html").write_text(
        '<meta property="og:title" content="Inn, Cork, Ireland"><p data-hotel-id="7"></p>'
        '<div data-testid="featuredreview"><p data-testid="featuredreview-text">Nice</p></div>'
    )
    place, rejected = read_saved(tmp_path / "inn.html").to_pylist()
    assert (place["record"], place["place_id"], place["city"]) == ("place", "7", "Cork")
    assert "featured quotes" in rejected["reason"]


def test_a_hotel_listing_leads_to_pages_that_robots_txt_allows():
    item = {"item": {"name": "Inn", "url": "/HotelHighlight-g1-d5-Reviews-Inn-Ys.html"}}
    data = json.dumps({"@type": "ItemList", "itemListElement": [item]})
    page = parse_page(
        f'<script type="application/ld+json">{data}</script><a href="/Hotel_Review-g1-d6-Reviews-'
        'Spa-Ys.html"><div data-automation="hotel-card-title">2. Spa</div></a>'
        '<a href="/Hotel_Review-g1-d7-Reviews-Nearby-Ys.html">Nearby</a>',
        "http://here/Hotels-g1-Ys-Hotels.html",
    )
    assert [(link.url, link.place.place_name) for link in page.links] == [
        ("http://here/Hotel_Review-g1-d5-Reviews-Inn-Ys.html", "Inn"),
        ("http://here/Hotel_Review-g1-d6-Reviews-Spa-Ys.html", "Spa"),
    ]


@pytest.mark.parametrize(
    ("texts", "said", "kind"),
    [
        (["The pizza was cold", "Ottimo cibo"], None, "restaurant"),
        (["Good food and a quiet room", "A fine stay"], None, "hotel"),
        (["The pizza was cold", "Ottimo cibo"], "hotel", "hotel"),
        (["Lovely", "Good food"], None, None),
    ],
)
def test_a_page_that_states_no_kind_is_told_by_its_reviews(tmp_path, texts, said, kind):
    reviews = [{"@type": "Review", "reviewBody": text} for text in texts]
    place = json.dumps({"@type": "LocalBusiness", "name": "Gino", "review": reviews})
    (path := tmp_path / "page.html").write_text(
        f'<script type="application/ld+json">{place}</script>'
    )
    assert set(read_saved(path, kind=said)["place_kind"].to_pylist()) == {kind}
