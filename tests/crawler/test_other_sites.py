"""Sites that are read by a profile, or by their schema.org markup alone."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from crawler.pages.parsing import parse_page
from crawler.pages.profiles import load_profiles
from db.errors import GuestlensError
from db.records import Review

DOCS = Path(__file__).parents[2] / "docs/collecting.md"


def card(number):
    return (
        f'<article class="review" data-id="r{number}"><h3>Stay {number}</h3>'
        f'<span class="score">{number % 5 + 5},5</span><time>{28 - number} maggio 2026</time>'
        f'<p class="pros">Colazione<br>ottima</p><p class="cons">Rumore</p></article>'
    )


def hotel(numbers, following=None):
    link = f'<a class="older" href="{following}">Older</a>' if following else ""
    return f'<html lang="it"><h1>Albergo Uno</h1>{"".join(map(card, numbers))}{link}</html>'


@pytest.fixture
def profile(workspace):
    """Install the manual's example for the loopback host."""

    def profile(old="", new=""):
        [example] = re.findall(r"```toml\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
        folder = workspace.folder / "profiles"
        folder.mkdir(exist_ok=True)
        text = example.replace("stays.example", "127.0.0.1").replace(old, new)
        (folder / "stays.toml").write_text(text, encoding="utf-8")
        return folder

    return profile


def test_the_manuals_profile_crawls_a_listing_and_then_only_what_is_new(
    website, profile, crawl, query
):
    pages = {
        "/city": '<html><a class="hotel" href="/uno">Uno</a><a href="/about">Us</a></html>',
        "/uno": hotel(range(3, 8), "/uno?p=2"),
        "/uno?p=2": hotel(range(8, 13), "/uno?p=3"),
        "/uno?p=3": hotel([13]),
    }
    site = website(pages)
    profile()
    assert crawl([f"{site.url}/city"]).problems == []
    assert query(
        "select source, name, count(*), max(review_date), max(reviews.rating), max(liked),"
        " max(rating_scale) from reviews join places using (place_id) group by all"
    ) == [("stays", "Albergo Uno", 11, date(2026, 5, 25), 9.5, "Colazione\nottima", 10)]

    pages["/uno"] = hotel(range(2, 7), "/uno?p=2")
    site.requests.clear()
    assert crawl([f"{site.url}/city"]).reviews == 1
    assert "/uno?p=2" not in site.requests


def test_a_profile_can_ask_for_a_browser(website, profile, crawl, query):
    elsewhere = website({})
    page = (
        '<html lang="it"><h1>Albergo Uno</h1><main></main><img src="/photo.jpg">'
        "<style>@font-face{font-family:a;src:url(/a.woff2)}h1{font-family:a}</style>"
        f'<script src="{elsewhere.url}/tracker.js"></script><script>'
        f'new WebSocket("{elsewhere.url.replace("http", "ws")}/socket");'
        'fetch("/private"); fetch("/cards").then(answer => answer.text())'
        '.then(cards => document.querySelector("main").innerHTML = cards)</script></html>'
    )
    rules = "User-agent: *\nDisallow: /private"
    site = website({"/uno": page, "/cards": card(1) + card(2), "/robots.txt": rules})
    profile("browser = false", "browser = true")
    assert crawl([f"{site.url}/uno"]).problems == []
    assert query("select count(*) from reviews") == [(2,)]
    assert set(site.requests) == {"/robots.txt", "/uno", "/cards"}
    assert elsewhere.requests == []


def test_a_required_field_that_is_gone_is_a_doubt(profile):
    page = hotel(range(5)).replace("time>", "span>")
    parsed = parse_page(page, "http://127.0.0.1/uno", load_profiles(profile()))
    assert (len(parsed.reviews), parsed.doubt) == (5, "no review card gives its review_date")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("liked =", "likes =", "no field likes"),
        ("article.review", "article..review", "Expected"),
        ("scale = 10", "", "needs the scale"),
        ("[review]", "[review", "line"),
        ("hosts", "host", "host is not a setting"),
    ],
)
def test_a_faulty_profile_is_named_with_its_fault(profile, old, new, cause):
    with pytest.raises(GuestlensError, match=f"stays.toml.*{cause}"):
        load_profiles(profile(old, new))


LINKED = {
    "@context": "https://schema.org",
    "@graph": [
        {"@type": "WebSite", "name": "Eats"},
        {
            "@type": ["LocalBusiness", "Restaurant"],
            "name": "Fish &amp; Co",
            "address": {"addressLocality": "Cork"},
            "review": {
                "@type": "Review",
                "author": {"@type": "Person", "name": "Ann"},
                "name": "Lovely",
                "reviewBody": "Fresh fish.",
                "datePublished": "2026-03-04T20:00:00Z",
                "reviewRating": {"ratingValue": "9", "bestRating": "10"},
            },
        },
    ],
}
MICRODATA = """
<div itemscope itemtype="https://schema.org/Restaurant">
  <div itemprop="review" itemscope itemtype="https://schema.org/Review">
    <p itemprop="author" itemscope itemtype="https://schema.org/Person">
      <b itemprop="name">Ann</b></p>
    <h3 itemprop="name">Lovely</h3><time itemprop="datePublished" datetime="2026-03-04">March</time>
    <div itemprop="reviewRating" itemscope itemtype="https://schema.org/Rating">
      <meta itemprop="ratingValue" content="9"><meta itemprop="bestRating" content="10"></div>
    <p itemprop="reviewBody">Fresh fish.</p></div>
  <h1 itemprop="name">Fish &amp; Co</h1>
  <p itemprop="address" itemscope><span itemprop="addressLocality">Cork</span></p></div>"""
JSON_LD = f'<script type="application/ld+json">{json.dumps(LINKED)}</script>'
RDFA = re.sub(r"itemscope(?: itemtype=\S+/(\w+)\")?", r'typeof="\1"', MICRODATA).replace(
    "itemprop", "property"
)


@pytest.mark.parametrize("markup", [JSON_LD, MICRODATA, RDFA, JSON_LD + MICRODATA])
def test_schema_org_markup_needs_no_profile(markup):
    page = parse_page(f"<html>{markup}</html>", "https://www.eats.example/hotel/ie/fish.html")
    place = page.place
    assert (place.source, place.place_name, place.city) == ("eats.example", "Fish & Co", "Cork")
    assert place.place_kind == "restaurant"
    assert page.reviews == [
        Review(
            review_date=date(2026, 3, 4),
            title="Lovely",
            text="Fresh fish.",
            rating=9,
            rating_scale=10,
        )
    ]
