import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from db.errors import GuestlensError
from etl.importing import delimited, read_reviews, read_to_score

ROWS = [
    ["Hôtel", "Date", "Note", "Commentaire"],
    ["Belle Île", "25/03/2024", "8,5", 'Très "calme", propre;\nà refaire'],
    ["Belle Île", "02/04/2024", "6", "Déjeuner décevant – 20 €"],
]
EXPECTED = [
    ("Belle Île", date(2024, 3, 25), 8.5, 10, 'Très "calme", propre;\nà refaire'),
    ("Belle Île", date(2024, 4, 2), 6, 10, "Déjeuner décevant – 20 €"),
]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def as_tar():
    content, member = io.BytesIO(), as_csv().encode()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        entry = tarfile.TarInfo("reviews.csv")
        entry.size = len(member)
        archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


def as_workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("About").write(0, 0, "Exported for the owner")
        sheet = book.add_worksheet("Reviews")
        sheet.write(0, 1, "Spring")
        sheet.write_row(2, 1, ROWS[0])
        for y, (name, day, rating, _, text) in enumerate(EXPECTED, 3):
            sheet.write_row(y, 1, [name, None, rating, text])
            sheet.write_datetime(y, 2, day, book.add_format({"num_format": "m/d/yy"}))
    return content.getvalue()


def as_ods():
    def cell(text):
        lines = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    body = f'<table:table table:name="Reviews">{rows}</table:table>'
    return as_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


def as_parquet(records):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), content)
    return content.getvalue()


BY_PLACE = {"name": "Belle Île", "reviews": [dict(list(r.items())[1:]) for r in RECORDS]}
SAVINGS = {
    "plain": as_csv,
    "Windows-1252": lambda: as_csv(delimiter=";").encode("cp1252"),
    "UTF-16 with tabs": lambda: as_csv(delimiter="\t").encode("utf-16"),
    "byte order mark": lambda: as_csv().encode("utf-8-sig"),
    "bare CR": lambda: as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "stated separator": lambda: "sep=|\n" + as_csv(delimiter="|"),
    "title rows": lambda: as_csv([["Reviews, spring"], [], ["Exported", "2024-05-01"], *ROWS]),
    "empty rows": lambda: as_csv([ROWS[0], [""] * 4, ROWS[1], [], ROWS[2], [" ", "", "", ""]]),
    "upper case": lambda: as_csv([[name.upper() for name in ROWS[0]], *ROWS[1:]]),
    "gzip": lambda: gzip.compress(as_csv().encode()),
    "bzip2": lambda: bz2.compress(as_csv().encode()),
    "xz": lambda: lzma.compress(as_csv().encode()),
    "zstd": lambda: pa.compress(as_csv().encode(), "zstd", asbytes=True),
    "zip": lambda: as_zip({"in/reviews.csv": as_csv(), "__MACOSX/._reviews.csv": "\0"}),
    "tar": as_tar,
    "Excel": as_workbook,
    "ODS": as_ods,
    "JSON": lambda: json.dumps(RECORDS, indent=1),
    "JSON lines": lambda: "\n".join(map(json.dumps, RECORDS)),
    "JSON wrapped": lambda: json.dumps({"status": "ok", "data": {"items": RECORDS}}),
    "JSON by place": lambda: json.dumps([BY_PLACE]),
    "JSON by id": lambda: json.dumps(dict(zip("ab", RECORDS, strict=True))),
    "JSON by column": lambda: json.dumps({c[0]: c[1:] for c in zip(*ROWS, strict=True)}),
    "Parquet": lambda: as_parquet(RECORDS),
    "nested Parquet": lambda: as_parquet([BY_PLACE]),
}


def essentials(path):
    fields = ["place_name", "review_date", "rating", "rating_scale", "text"]
    return [tuple(row.values()) for row in read_reviews(path).select(fields).to_pylist()]


@pytest.fixture(params=["careful", "fast"])
def either_reader(request, monkeypatch):
    if request.param == "fast":
        monkeypatch.setattr(delimited, "_SMALL_BYTES", 0)


@pytest.mark.parametrize("way", SAVINGS)
def test_every_way_of_saving_gives_the_same(saved, way, either_reader):
    assert essentials(saved(SAVINGS[way](), "reviews [1].dat")) == EXPECTED


def test_greek_in_windows_1253(read):
    text = "Πολύ καθαρό δωμάτιο και ευγενικό προσωπικό"
    [row] = read(f"Σχόλιο;Βαθμολογία\n{text};9".encode("cp1253"))
    assert (row["text"], row["rating"]) == (text, 9)


def test_bad_rows_are_rejected_by_line_and_the_rest_load(read, either_reader):
    rows = read(
        "Title row\n"
        "date,text,rating\n"
        '2024-01-01,"Two\nlines",5\n'
        "\n"
        '2024-01-02,"Never closed,4\n'
        '2024-01-03,"Fine",3\n'
        "2024-01-04,Split, by a comma,2\n"
        "2024-01-05,,\n"
        "date,text,rating\n"
        '2024-01-06,"Nice" view,4\n'
        "2024-01-07,No rating cell\n"
        "Average,,3.5\n"
    )
    assert [row.get("line") or row["text"] for row in rows] == [
        *("Two\nlines", 6, "Fine", 8, 9, 10, "Nice view", "No rating cell", 13)
    ]
    assert all(row["reason"] for row in rows if row["record"] == "rejected")


def test_lines_count_breaks_and_blanks_in_a_regular_file(read, either_reader):
    rows = read('Export\ndate,text,rating\n2024-01-01,"a\r\nb",5\n\n,,\n2024-01-02,,\n')
    assert [row.get("line") for row in rows] == [None, 7]


def test_a_broken_json_line_is_rejected(read):
    rows = read('{"text": "Good"}\n\n{"text": "Cut\n{"text": "Bad", "rating": NaN}\n')
    assert [row.get("line") or row["text"] for row in rows] == ["Good", 3, "Bad"]


def test_a_reviews_own_lists_are_not_more_reviews(read):
    review = {
        "text": "Lovely stay",
        "rating": 5,
        "photos": [{"text": "The pool"}],
        "subratings": [{"name": "Rooms", "value": 4}, {"name": "Value", "value": 3}],
    }
    [row] = read(json.dumps([review]))
    assert (row["text"], row["sub_ratings"]) == ("Lovely stay", {"rooms": 4, "value": 3})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no rows"),
        (b'[{"text": "cut', "not valid JSON"),
        (gzip.compress(b"text\nGood")[:-6], "Cannot read"),
        ("text\nTrès agréable\n".encode() + b"Caf\xe9", "line 3 is cut off or in another"),
        (b"PAR1 and nothing more", "Cannot read"),
        (b"%PDF-1.7\n1 0 obj and a few more words\n", "PDF"),
        (as_zip({"photo.jpg": b"x"}), "holds no file of reviews"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(saved, content, words):
    with pytest.raises(GuestlensError, match=words):
        read_reviews(saved(content), place="Aurora")


def test_a_text_past_the_limit_is_rejected(read):
    rows = read("text,rating\n" + "word " * 50_000 + ",5\nGood,4")
    assert [row["record"] for row in rows] == ["rejected", "review"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(sorted(SAVINGS)), st.integers(0, 400), st.integers(0, 9), st.binary(max_size=4)
)
def test_a_damaged_file_is_read_or_refused(saved, way, at, cut, noise):
    content = SAVINGS[way]()
    content = content.encode() if isinstance(content, str) else content
    try:
        rows = read_reviews(saved(content[:at] + noise + content[at + cut :]), place="Aurora")
    except GuestlensError:
        return
    assert set(rows["record"].to_pylist()) <= {"review", "rejected"}


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("title,text\n,\nA,Good\n\n , \n,\nB,Bad\n,\n", [None, "Good", None, None, "Bad"]),
        ('text\nGood\n""\n\nBad\n""\n', ["Good", None, "Bad", None]),
    ],
)
def test_an_empty_row_keeps_its_place_among_those_to_score(saved, either_reader, content, texts):
    assert read_to_score(saved(content))["text"].to_pylist() == texts
    assert read_reviews(saved(content), place="Inn")["text"].to_pylist() == ["Good", "Bad"]


@pytest.mark.parametrize(
    "content",
    [
        '# Exported today\n{"text": "Good"}\n{"text": "Bad"}',
        '```json\n[{"text": "Good"},\n{"text": "Bad"}]\n```',
        r'[{"text": "Good\ud83d"}, {"text": "\ude00Bad"}]',
    ],
)
def test_remarks_and_halved_emoji_spoil_no_json(read, content):
    assert [row["text"] for row in read(content)] == ["Good", "Bad"]


def test_a_mended_json_keeps_whole_emoji_and_backslashes(read):
    [row] = read(r'[{"text": "\ud83d\ude00 C:\\ud83d \ud83d"}]')
    assert row["text"] == "😀 C:\\ud83d"


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [(b"Good", b"Go\xffd"), (b"%\x02\x18\x04text", b"%\x00\x18\x04text")],
    ids=["a text", "a column's description"],
)
def test_parquet_with_a_damaged_part_is_refused(saved, sound, damaged):
    pq.write_table(pa.table({"text": ["Good"]}), path := saved(""), compression="none")
    with pytest.raises(GuestlensError, match="Cannot read"):
        read_reviews(saved(path.read_bytes().replace(sound, damaged)), place="Inn")


def test_parquet_in_a_delta_encoding(saved):
    delta = {"use_dictionary": False, "column_encoding": "DELTA_LENGTH_BYTE_ARRAY"}
    pq.write_table(pa.table({"text": ["Good"]}), path := saved(""), **delta)
    assert read_reviews(path, place="Inn")["text"].to_pylist() == ["Good"]


def test_a_typed_review_table_loses_its_total(read):
    rows = read("place_name,rating,rating_scale\nCafé,4,5\nCafé,3,5\nTotal,7,10")
    assert [row.get("line") or row["place_name"] for row in rows] == ["Café", "Café", 4]


def test_an_endless_entity_is_plain_text(read):
    text = f"A fine &#{'9' * 4400}; stay"
    assert read(f"text,rating\n{text},5")[0]["text"] == text


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("<html><table><tr><th>Review<tr><td>Good</table></html>", "a.xls", "HTML"),
        ("Note;Commentaire\n5;Très bon séjour".encode("mac_roman"), "a.csv", "encoding"),
    ],
)
def test_a_refusal_names_the_real_cause(read, content, name, cause):
    with pytest.raises(GuestlensError, match=cause):
        read(content, name)
