from datetime import date

import pytest

from etl.importing import Unsettled, read_reviews, read_to_score

ROW = "Aurora,Maria Rossi,2024-03-25,9,Lovely,The view from the room,The noise at night,3"


@pytest.mark.parametrize(
    "header",
    [
        "Property,Guest name,Posted on,Overall score,Headline,Pros,Cons,Length of stay",
        "HOTELNAME,USERNAME,REVIEWDATE,REVIEWSCORE,REVIEWTITLE,LIKEDTEXT,DISLIKEDTEXT,NUMBEROFNIGHTS",
        "Struttura,Nome ospite,Data recensione,Punteggio,Titolo,"
        "Recensione positiva,Recensione negativa,Notti",
        "Établissement,Nom du client,Date de l'avis,Note,Titre,"
        "Points positifs,Points négatifs,Nuits",
        "Unterkunft,Gastname,Bewertungsdatum,Gesamtbewertung,Überschrift,Positiv,Negativ,Nächte",
        "Alojamiento,Nombre,Fecha del comentario,Puntuación,Título,Lo bueno,Lo malo,Noches",
        "Κατάλυμα,Όνομα πελάτη,Ημερομηνία,Βαθμολογία,Τίτλος,Θετικά σχόλια,Αρνητικά σχόλια,Νύχτες",
    ],
)
def test_headers_in_every_supported_language(read, header):
    [row] = read(f"{header}\n{ROW}", place=None)
    row.pop("place_kind", None)
    assert row == {
        "record": "review",
        "place_name": "Aurora",
        "review_date": date(2024, 3, 25),
        "rating": 9,
        "rating_scale": 10,
        "title": "Lovely",
        "liked": "The view from the room",
        "disliked": "The noise at night",
        "nights": 3,
    }


@pytest.mark.parametrize("header", ["", "nr,datum2,ocena,opinia\n"])
def test_columns_are_told_by_their_values(read, header):
    rows = read(
        f"{header}1,3 May 2024,4,We had a lovely quiet room\n"
        "2,4 May 2024,2,The bed was far too hard\n"
        "3,5 May 2024,5,Breakfast was a real treat"
    )
    assert [(row["review_date"].day, row["rating"], row["text"][:3]) for row in rows] == [
        (3, 4, "We "),
        (4, 2, "The"),
        (5, 5, "Bre"),
    ]


@pytest.mark.parametrize("header", ["Travelling as", "Traveller type", "Guest", "Type of trip"])
def test_who_travelled(read, header):
    rows = read(f"{header},text\nCouple,Good\nFamily,Bad")
    assert [row["trip_type"] for row in rows] == ["Couple", "Family"]


def test_a_bare_name_is_a_place_only_where_it_repeats(read):
    guests = read("name,text\n" + "".join(f"Guest {n},Good\n" for n in range(8)))
    hotels = read("name,text\n" + "Luna,Good\n" * 4 + "Sole,Bad\n" * 4)
    assert {row["place_name"] for row in guests} == {"Aurora"}
    assert {row["place_name"] for row in hotels} == {"Luna", "Sole"}


def test_the_guests_city_does_not_split_a_place(read):
    rows = read("city,text\nRome,Good\nOslo,Bad\nLyon,Fine\n")
    assert not any("city" in row for row in rows)


def test_stars_are_the_rating_unless_there_is_another(read):
    assert read("stars,text\n4,Good\n2,Bad")[1]["rating"] == 2
    [row, _] = read("stars,score,text\n4,9,Good\n4,3,Bad")
    assert (row["stars"], row["rating"]) == (4, 9)


@pytest.mark.parametrize(
    "content",
    ["id,text\n1,Good\n2,Bad", "review_id,text\n8.16E+08,Good", "id,text\nh7,Good\nh7,Bad"],
)
def test_row_numbers_and_shared_ids_are_not_ids(read, content):
    assert "review_id" not in read(content)[0]


def test_day_and_month_order_is_the_whole_files(read):
    def days(other):
        return read(f"date,text\n03/04/2024,Good\n{other},Bad")[0]["review_date"]

    assert days("25/04/2024") == date(2024, 4, 3)
    assert days("04/25/2024") == date(2024, 3, 4)


@pytest.mark.parametrize(
    ("content", "option", "answer", "field", "value"),
    [
        ("date,text\n03/04/2024,Good", "dates", "month-first", "review_date", date(2024, 3, 4)),
        ("liked,score\nThe view,4", "scale", 10, "rating_scale", 10),
        ("Please read this first.", "columns", {"1": "text"}, "text", "Please read this first."),
        ("a,b\nx,y", "columns", {"2": "text"}, "text", "y"),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    read, content, option, answer, field, value
):
    with pytest.raises(Unsettled, match=f"--{option.removesuffix('ns')}"):
        read(content)
    assert read(content, **{option: answer})[0][field] == value


def test_a_place_is_asked_for_unless_only_texts_are_wanted(saved):
    path = saved("text,date\nGood,03/04/2024\n,03/04/2024")
    with pytest.raises(Unsettled):
        read_reviews(path)
    assert read_to_score(path)["text"].to_pylist() == ["Good", None]


def test_each_source_has_its_own_scale(read):
    rows = read("site,rating\nBooking.com,4\nTripAdvisor,4\nGoogle,4")
    assert [(row["source"], row["rating_scale"]) for row in rows] == [
        ("booking", 10),
        ("tripadvisor", 5),
        ("google", 5),
    ]


def test_unreadable_values_are_left_empty_and_counted(reading):
    found = reading("date,rating,text\n" + "2024-01-01,4,Good\n" * 5 + "Aug 10,55,Bad\nToday,3,Ok")
    assert found.rows["record"].to_pylist() == ["review"] * 7
    assert found.rows["rating"].to_pylist()[-2:] == [None, 3]
    assert found.rows["review_date"].null_count == 2
    assert any(note.startswith('2 values in "date"') for note in found.notes)
    assert any(note.startswith('1 value in "rating"') for note in found.notes)


def test_fillers_markup_and_cut_marks_are_tidied(read):
    rows = read(
        "text,rating\n No Negative ,5\nNothing,5\nB&amp;B<br>ok,5\nCafe\u0301 was... More,5"
    )
    assert [(row.get("text"), row.get("is_cut")) for row in rows] == [
        (None, None),
        ("Nothing", False),
        ("B&B\nok", False),
        ("Café was...", True),
    ]


def test_our_own_format_is_stored_verbatim(read):
    [row] = read(
        "place_name,text,liked,rating,rating_scale,rating_rooms\nA, x &amp; y ,None,3,10,4"
    )
    assert (row["text"], row["liked"], row["rating_scale"]) == (" x &amp; y ", "None", 10)
    assert row["sub_ratings"] == {"rooms": 4}


@pytest.mark.parametrize("month", ["3", "March"])
def test_a_date_in_three_columns(read, month):
    assert read(f"Text,Year,Month,Day\nGood,2024,{month},4")[0]["review_date"] == date(2024, 3, 4)


def test_columns_that_only_look_like_fields_are_left_alone(read):
    [row] = read(
        "review,author_title,crawled_at,sentiment_score,floor\nGood,Maria Rossi,2025-01-01,4,3"
    )
    assert row.keys() == {"record", "place_name", "text", "is_cut"}


def test_the_shortest_comments_are_comments(read):
    [row] = read("Comment text,Pros,Cons,Score\nSuperb,👍,No,9")
    assert (row["text"], row["liked"], row["disliked"]) == ("Superb", "👍", "No")


def test_an_owners_memo_is_not_taken_for_the_review(read):
    assert read("Remarks,Guest review\nchecked,A lovely stay")[0]["text"] == "A lovely stay"


@pytest.mark.parametrize(
    "headers",
    [
        "What went well,What could be better",
        "Points forts,Points faibles",
        "Lob,Kritik",
        "Lo mejor,Lo peor",
    ],
)
def test_both_halves_of_a_guest_survey_are_kept(tmp_path, headers):
    path = tmp_path / "survey.csv"
    path.write_text(
        f"rating,{headers}\n9,The garden was lovely,The lift was very slow\n", encoding="utf-8"
    )
    [row] = read_reviews(path, place="Inn").to_pylist()
    assert (row["liked"], row["disliked"]) == ("The garden was lovely", "The lift was very slow")


def test_what_never_varies_belongs_to_the_place(tmp_path):
    path = tmp_path / "maps.csv"
    lines = [
        f"Da Gino,ChIJabc,4.4,{stars},We ate here on day {stars},Thank you for coming"
        for stars in range(1, 6)
    ]
    path.write_text(
        "\n".join(["title,placeId,totalScore,stars,text,responseFromOwnerText", *lines]),
        encoding="utf-8",
    )
    rows = read_reviews(path).to_pylist()
    assert [row["rating"] for row in rows] == [1, 2, 3, 4, 5]
    assert {(row["place_name"], row["title"], row["reply"]) for row in rows} == {
        ("Da Gino", None, "Thank you for coming")
    }


@pytest.mark.parametrize(
    ("headers", "first", "expected"),
    [
        ("title,placeId,text", "Da Gino,ChIJabc", ("Da Gino", None)),
        ("title,placeId,reviewTitle,text", "Da Gino,ChIJabc,Tasty", ("Da Gino", "Tasty")),
        ("title,placeId,liked", "Superb,ChIJabc", (None, "Superb")),
        ("review title,placeId,text", "Great,ChIJabc", (None, "Great")),
    ],
)
def test_a_constant_title_names_the_place_in_a_short_file_too(read, headers, first, expected):
    rows = read(f"{headers}\n{first},We ate well\n{first},We ate badly", place=None)
    assert {(row.get("place_name"), row.get("title")) for row in rows} == {expected}


GARDEN = "The garden was lovely and the staff could not have been kinder to us all week long"
LIFT = "The lift was very slow and the corridor smelled of smoke"


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("rating,Tell us about your stay", GARDEN, {"text": GARDEN}),
        ("rating,kop,inhoud", f"A really fine week,{GARDEN}", {"title": "A really fine week"}),
        ("rating,text,interne notitie", f"{GARDEN},{LIFT}", {"text": GARDEN}),
        ("rating,Pros,alles", f"{LIFT},{LIFT} {GARDEN}", {"liked": LIFT}),
    ],
)
def test_prose_under_an_unknown_header_is_placed_where_that_is_clear(
    read, headers, cells, expected
):
    [row] = read(f"{headers}\n9,{cells}")
    assert expected.items() <= row.items()


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("rating,zalety,wady", f"{GARDEN},{LIFT}"),
        ("rating,Pros,wady", f"{GARDEN},{LIFT}"),
        ("rating,Review,wady", f"A fine week,{LIFT}"),
        ("rating,zalety,wady", f"{GARDEN},Nic\n8,{GARDEN},\n7,{GARDEN},The lift was slow"),
    ],
)
def test_prose_that_may_be_reviews_is_never_dropped_unasked(read, headers, cells):
    with pytest.raises(Unsettled, match='--column "wady=FIELD"'):
        read(f"{headers}\n9,{cells}")
    assert read(f"{headers}\n9,{cells}", columns={"wady": "ignore"})


@pytest.mark.parametrize(
    "placeholder",
    [
        "NO POSITIVE",
        "This guest didn’t leave a comment.",
        "Ce commentaire n'apparaît pas car il ne respecte pas notre charte.",
    ],
)
def test_a_sites_placeholder_is_no_text(read, placeholder):
    rows = read(f"text,rating\n{placeholder},9\nNo positive surprises here,4")
    assert [row.get("text") for row in rows] == [None, "No positive surprises here"]


@pytest.mark.parametrize("header", ["", "kop,ocena,wklad,tekst\n"])
def test_a_review_whose_cells_read_as_names_is_no_header(read, header):
    lines = [f"{title},5 of 5 bubbles,2 contributions,{GARDEN}" for title in ("Good", "Ok", "Bad")]
    rows = read(header + "\n".join(lines))
    assert [(row["rating"], row["text"]) for row in rows] == [(5, GARDEN)] * 3


def column_of(header, values):
    return f"{header},text\n" + "".join(f"{value},Stay {n}\n" for n, value in enumerate(values))


@pytest.mark.parametrize("header", ["Review ID", "reviewId"])
@pytest.mark.parametrize(
    ("ids", "are_kept"),
    [
        ([1, 2, 3], False),
        ([1, 2, "Total"], False),
        (["A-1", "A-2"], False),
        (["REV001", "REV002"], False),
        ([907, 12, 345], False),
        (["1.0", "2.0"], False),
        (range(30_000, 30_009), False),
        ([48_213, 951_990], True),
        ([816_000_001, 816_000_002], True),
    ],
)
def test_row_numbers_are_no_ids_under_any_header(read, header, ids, are_kept):
    assert ("review_id" in read(column_of(header, ids))[0]) == are_kept


def test_small_ids_stay_in_the_review_table_and_when_asked_for(read):
    assert read("review_id,text,rating_scale\n1,Good,5")[0]["review_id"] == "1"
    assert read("review_id,text,memo\n1,Good,x")[0]["review_id"] == "1"
    assert "review_id" not in read("review_id,review\n1,Good")[0]
    assert read("No,text\n1,Good", columns={"No": "review_id"})[0]["review_id"] == "1"


THANKS = "Dear guest thank you for taking the time to write and we hope to see you again soon"


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Review,Hotel comment", f"{LIFT},{THANKS}", (None, LIFT, THANKS)),
        ("Review,Hotel comment", f"{LIFT},{GARDEN}", (None, LIFT, None)),
        ("Review,Comments", f"{LIFT},{GARDEN}", (None, LIFT, None)),
        ("Review,Comments", f"A fine week,{GARDEN}", ("A fine week", GARDEN, None)),
        ("Review,Comments", f"A fine week,{THANKS}", (None, "A fine week", THANKS)),
        ("Hotel comment", LIFT, (None, LIFT, None)),
        ("Hotel comment", THANKS, (None, None, THANKS)),
        ("Response", LIFT, (None, LIFT, None)),
        ("Guest response", LIFT, (None, LIFT, None)),
        ("Response", THANKS, (None, None, THANKS)),
        ("Owner response", LIFT, (None, None, LIFT)),
        ("Title,Comment", f"Mrs.,{LIFT}", (None, LIFT, None)),
    ],
)
def test_the_guests_words_are_told_from_the_owners(read, headers, cells, expected):
    [row] = read(f"Rating,{headers}\n4,{cells}")
    assert (row.get("title"), row.get("text"), row.get("reply")) == expected


def test_a_review_that_may_be_a_long_title_is_asked_about(read):
    with pytest.raises(Unsettled, match="Comments=FIELD"):
        read(f"Review,Comments\n{LIFT},{GARDEN} {GARDEN}\n{LIFT},")


@pytest.mark.parametrize(
    ("header", "given", "stored", "scale"),
    [
        ("Rating out of 6", [6, 1], [6, 1], 6),
        ("Rating (1-7)", [7, 1], [7, 1], 7),
        ("Rating (1-4)", [4, 1], [4, 1], 4),
        ("Rating (0-10)", [4, 0], [4, 1], 10),
        ("Rating", [4, 0], [4, None], 5),
        ("Rating", [4] * 11 + [6], [4] * 11 + [None], 5),
        ("Score", [0.8, 1, 0.29], [80, 100, 29], 100),
        ("Score", [1, 1], [1, 1], 5),
    ],
)
def test_the_scale_of_a_column(read, header, given, stored, scale):
    rows = read(column_of(header, given))
    assert ([row.get("rating") for row in rows], rows[0]["rating_scale"]) == (stored, scale)


@pytest.mark.parametrize("scale", [5, 10])
def test_a_few_ratings_above_five_are_asked_about(read, scale):
    content = column_of("Rating", [4] * 10 + [6, 7])
    with pytest.raises(Unsettled, match="--scale"):
        read(content)
    assert read(content, scale=scale)[0]["rating_scale"] == scale


@pytest.mark.parametrize(
    ("header", "values", "day"),
    [
        ("createTime", ["2025-03-14T10:00:00Z"], 14),
        ("Create time", ["2025-03-14"], 14),
        ("Date", ["25-03-14", "25-04-02", "25-05-23", "24-06-07"], 14),
        ("Date", ["14-03-25", "02-04-25", "23-05-25"], 14),
        ("Date", ["14/03/25"], 14),
        ("Date", ["Mar-25"], 1),
    ],
)
def test_dates_that_a_file_settles(read, header, values, day):
    assert read(column_of(header, values))[0]["review_date"] == date(2025, 3, day)


def test_a_year_that_may_come_first_is_asked_about(read):
    content = column_of("Date", ["25-03-14", "25-04-15"])
    with pytest.raises(Unsettled, match="year-first"):
        read(content)
    assert read(content, dates="year-first")[0]["review_date"] == date(2025, 3, 14)
    assert read(content, dates="day-first")[0]["review_date"] == date(2014, 3, 25)
