"""The files in ../shared/imports, against what pandas reads from them when told their columns."""

import csv
import io
import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from etl.importing import Unsettled, read_reviews
from etl.importing.tables import cell_text


def text(column):
    fillers = ["", "None", "No Negative", "No Positive", "-", "N/A", "n/a", "NA", "Na", "none"]
    return lambda rows: (
        rows[column].str.strip().str.replace(r"\r\n?", "\n", regex=True).replace(fillers, None)
    )


def number(column, divisor=1):
    return lambda rows: (
        rows[column].str.replace(",", ".").str.extract(r"(\d+\.?\d*)")[0].astype(float) / divisor
    )


def day(column, form="%Y-%m-%d"):
    return lambda rows: (
        pd.to_datetime(rows[column], format=form, exact=False, errors="coerce").dt.date
    )


def spanish_day(rows):
    months = "ene feb mar abr may jun jul ago sep oct nov dic"
    parts = rows["date"].str.extract(r"(?P<day>\d+)\S* de (?P<month>...)\w* de (?P<year>\d+)")
    parts["month"] = parts["month"].map(lambda name: months.split().index(name) + 1)
    return pd.to_datetime(parts).dt.date


KAGGLE = {
    "place_name": text("Hotel_Name"),
    "review_date": day("Review_Date", "%m/%d/%Y"),
    "liked": text("Positive_Review"),
    "disliked": text("Negative_Review"),
    "rating": number("Reviewer_Score"),
    "place_rating": number("Average_Score"),
    "latitude": number("lat"),
    "author_review_count": number("Total_Number_of_Reviews_Reviewer_Has_Given"),
    "nights": lambda rows: rows["Tags"].str.extract(r"Stayed (\d+)")[0].astype(float),
    "trip_type": lambda rows: rows["Tags"].str.extract(r"' ((?:Coup|Solo|Gro|Family w|Trav).*?) '")[
        0
    ],
}
APIFY = {
    "place_id": text("placeInfo/id"),
    "place_name": text("placeInfo/name"),
    "title": text("title"),
    "text": text("text"),
    "rating": number("rating"),
    "stay_date": day("travelDate", "%Y-%m"),
    "author_review_count": number("user/contributions/totalContributions"),
    "author_helpful_votes": number("user/contributions/helpfulVotes"),
}
FILES = {
    "booking_515k.csv": KAGGLE,
    "booking_515k_semicolon.csv": KAGGLE | {"city": "Amsterdam"},
    "booking_apify.csv": {
        "place_id": text("hotelId"),
        "place_name": None,
        "review_id": text("id"),
        "review_date": day("reviewDate", "%B %d, %Y"),
        "text": None,
        "liked": text("reviewTextParts/Liked"),
        "disliked": text("reviewTextParts/Disliked"),
        "rating": number("rating"),
        "nights": number("stayLength"),
        "room_type": text("roomInfo"),
    },
    "booking_apify.json": {
        "place_id": text("hotelId"),
        "place_name": None,
        "review_date": day("reviewDate"),
        "liked": text("likedText"),
        "disliked": text("dislikedText"),
        "rating": number("rating"),
        "place_rating": number("hotelRating"),
        "language": lambda rows: rows["reviewLanguage"].replace({"xu": "en"}).str[:2],
        "sub_ratings": None,
    },
    "booking_extranet.csv": {
        "review_date": day("Review date"),
        "review_id": None,
        "title": text("Review title"),
        "liked": text("Positive review"),
        "disliked": text("Negative review"),
        "rating": number("Review score"),
    },
    "booking_french_headers.csv": {
        "review_date": day("date"),
        "title": text("titre"),
        "liked": text("bons_points"),
        "disliked": text("mauvais_points"),
        "rating": number("note"),
        "place_rating": 8.9,
        "city": "Cannes",
    },
    "booking_month_first_dates.csv": {
        "review_date": day("review_post_date", "%m-%d-%Y"),
        "text": None,
        "liked": text("review_text_liked"),
        "rating": number("rating"),
        "nights": number("stay_duration"),
        "helpful_votes": number("found_helpful"),
        "reply": text("owner_resp_text"),
        "language": "en",
    },
    "booking_spanish_dates.csv": {
        "place_name": text("hotel_name"),
        "review_date": spanish_day,
        "liked": text("positive"),
        "rating": number("score"),
    },
    "booking_workbook.xlsx": {
        "review_date": day("review_date"),
        "title": text("review"),
        "text": None,
        "disliked": text("negative_review"),
        "rating": number("review_score"),
        "stars": 4,
    },
    "tripadvisor_apify.json": APIFY
    | {"review_date": day("publishedDate"), "helpful_votes": None, "place_kind": "attraction"},
    "tripadvisor_apify_greek.csv": APIFY
    | {"review_date": day("publishedDate", "%d/%m/%Y"), "helpful_votes": number("helpfulVotes")},
    "tripadvisor_bubbles.csv": {
        "rating": number("rating"),
        "text": text("text"),
        "review_date": day("date", "%b %Y"),
        "trip_type": lambda rows: rows["date"].str.extract(r"(\w+)$")[0],
    },
    "tripadvisor_cr_line_ends.csv": {
        "rating": number("REVIEW_RATING", 10),
        "place_rating": number("HOTEL_RATING", 10),
        "text": text("REVIEW_TEXT"),
        "stay_date": day("REVIEW_DATE", "%B %Y"),
        "helpful_votes": number("REVIEW_HELPFUL_VOTES"),
    },
    "tripadvisor_cut_texts.csv": {
        "place_kind": "restaurant",
        "rating": number("user_rating"),
        "place_rating": number("restaurant_overall_rating"),
        "review_date": day("user_review_date", "%B %d, %Y"),
        "is_cut": lambda rows: rows["user_review"].str.strip().str.endswith("More"),
        "helpful_votes": None,
        "author_helpful_votes": number("user_helpful_reviews"),
    },
    "tripadvisor_no_header.csv": {"text": text(0), "rating": number(1, 10)},
    "tripadvisor_relative_dates.csv": {
        "rating": number("rating", 10),
        "review_date": day("date", "%b %Y"),
        "text": text("review_content"),
        "helpful_votes": None,
        "author_helpful_votes": number("help_vote"),
    },
}
PLACELESS = ("extranet", "french", "month_first", "bubbles", "no_header")


def separator(name):
    return ";" if "semicolon" in name or "greek" in name else ","


def as_pandas_reads(path):
    if path.suffix == ".json":
        rows = pd.json_normalize(json.loads(path.read_bytes()), sep="/")
    elif path.suffix == ".xlsx":
        rows = pd.read_excel(path, engine="calamine")
    else:
        header = None if "no_header" in path.name else 0
        rows = pd.read_csv(
            path, sep=separator(path.name), header=header, dtype=str, na_filter=False
        )
    return rows.astype(object).where(rows.notna(), None).map(cell_text).astype(object)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("name", FILES)
def test_values(shared, name):
    path = shared / "imports" / name
    if is_placeless := any(word in name for word in PLACELESS):
        with pytest.raises(Unsettled, match="--place"):
            read_reviews(path)
    rows, given = read_reviews(path, place="Ours" if is_placeless else None), as_pandas_reads(path)
    constants = {"record": "review", "rating_scale": 10 if name.startswith("booking") else 5}
    for field, expected in (FILES[name] | constants).items():
        values = expected(given) if callable(expected) else [expected] * len(given)
        assert rows[field].to_pylist() == [None if pd.isna(v) else v for v in values], field
    assert "Guest 1" not in str(rows.to_pylist())
    assert "9000000001" not in str(rows.to_pylist())


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".csv")])
def test_saved_again_in_another_way(shared, saved, name):
    original = (shared / "imports" / name).read_bytes().decode("utf-8-sig")
    encoding = "cp1253" if "greek" in name else "cp1252"
    original = original.encode(encoding, "replace").decode(encoding)
    header, *rows = csv.reader(io.StringIO(original, newline=""), delimiter=separator(name))
    if "no_header" not in name:
        header = [cell.upper() for cell in header]
    again = io.StringIO()
    csv.writer(again, delimiter=";").writerows([["Our reviews"], [], header, [], *rows, ["", ""]])
    expected = read_reviews(saved(original), place="Ours")
    for way in (encoding, "utf-16"):
        assert read_reviews(saved(again.getvalue().encode(way)), place="Ours").equals(expected)


def test_every_row_of_every_corpus_is_read_as_it_is(shared):
    for path in (shared / "corpora").glob("*.parquet"):
        given, rows = pq.read_table(path), read_reviews(path)
        assert rows["record"].unique().to_pylist() == ["review"]
        for name in set(given.column_names) & set(rows.column_names):
            assert rows[name].equals(given[name].cast(rows[name].type)), (path.name, name)
