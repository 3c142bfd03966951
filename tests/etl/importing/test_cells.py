from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.importing import cells
from etl.importing.dates import read_date
from etl.importing.names import read_name
from etl.importing.ratings import Rating, read_rating, scale_of_values

APRIL_30 = """2025-04-30 | 2025-04-30T23:59:01.000Z | 2025/4/30 | 30/04/2025 | 4/30/25 | 30.04.2025
| 04-30-2025 00:00:00 | 20250430 | 45777 | 1746014400 | 1746014400000 | April 30, 2025
| Reviewed: 30th of April 2025 | 30-Apr-25 | Wed Apr 30 10:11:12 +0000 2025 | 2025年4月30日
| Comentó el: 30 de abril de 2025 | Recensione: 30 aprile 2025 | le 30 avr. 2025 | 30. April 2025
| 30 Απριλίου 2025 | 30 ΑΠΡ 2025 | 30 kwietnia 2025 | June wrote a review Apr 30, 2025"""


@pytest.mark.parametrize("text", [text.strip() for text in APRIL_30.split("|")])
def test_spellings_of_a_date(text):
    assert read_date(text) == date(2025, 4, 30)


@pytest.mark.parametrize(
    "text", ["1.º de mayo de 2025", "1er mai 2025", "Guest 12 wrote a review May 2025", "05/2025"]
)
def test_the_first_of_a_month(text):
    assert read_date(text) == date(2025, 5, 1)


@pytest.mark.parametrize(
    "text",
    ["Yesterday", "Aug 10", "3 weeks ago", "2025", "31 February 2025", "2025-13-01", "01/02/2025"],
)
def test_what_a_date_leaves_out_is_not_guessed(text):
    assert read_date(text) is None


@given(st.dates(date(2000, 1, 1), date(2080, 1, 1)), st.sampled_from("/-."), st.booleans())
def test_any_date_in_figures_reads_back(day, mark, day_first):
    spelled = day.strftime(mark.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"]))
    assert read_date(spelled, day_first) == day


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        (" 8,9 ", Rating(8.9)),
        ("9.6E+00", Rating(9.6)),
        ("Scored 9.0 9.0", Rating(9)),
        ("8/10", Rating(8, 10)),
        ("4.5 of 5 bubbles", Rating(4.5, 5)),
        ("4,0 su 5 pallini", Rating(4, 5)),
        ("4 stars out of 5", Rating(4, 5)),
        ("ui_bubble_rating bubble_45", Rating(4.5, 5)),
        ("3 étoiles", Rating(3, 5)),
        ("★★★☆☆", Rating(3, 5)),
        ("FOUR", Rating(4, 5)),
        ("80%", Rating(80, 100)),
        ("12/05/2024", None),
        ("great", None),
        ("nan", None),
    ],
)
def test_spellings_of_a_rating(text, rating):
    assert read_rating(text) == rating


@pytest.mark.parametrize(
    ("counts", "scale"),
    [
        ({1: 3, 5: 9}, 5),
        ({4: 30, 5: 30, 55: 1, 7: 1}, 5),
        ({2.5: 1, 10: 5}, 10),
        ({10: 4}, 10),
        ({10: 1, 40: 2, 50: 5}, 50),
        ({12: 1, 17: 3}, 20),
        ({40: 1, 85: 3}, 100),
    ],
)
def test_the_scale_of_bare_numbers(counts, scale):
    assert scale_of_values(counts) == scale


@pytest.mark.parametrize(
    ("text", "count"),
    [("7.0", 7), ("1,204 contributions", 1204), ("1.204", 1204), ("2.5", None), ("-1", None)],
)
def test_counts(text, count):
    assert cells.read_count(text) == count


def test_booking_tags():
    tags = (
        "[' Leisure trip ', ' Family with young children ', ' Family Room ', ' Stayed 6 nights ']"
    )
    assert cells.read_stay(tags) == ("Family with young children", "Family Room", 6)


@given(st.text() | st.text("0123456789 -/.,:+e%★½TZof²٣", max_size=24))
def test_no_text_breaks_a_reader(text):
    day, count = read_date(text, True), cells.read_count(text)
    assert day is None or 1990 <= day.year < 2100
    assert count is None or 0 <= count < 2**31
    for read in (read_rating, read_name, cells.read_stay, cells.read_address, cells.read_link):
        read(text)
