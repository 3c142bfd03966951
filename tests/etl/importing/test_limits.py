"""Each stated limit at its real size, in a process that is short of memory and time."""

import gzip
import io
import json
import os
import struct
import subprocess
import sys
import zipfile
from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import pyarrow
pyarrow.set_cpu_count(2)
from db.errors import GuestlensError
from etl.importing import read_reviews

for path in sys.argv[1:]:
    try:
        said = str(read_reviews(path, place="Inn").select(["reason", "tags"]).to_pylist())
    except GuestlensError as error:
        said = str(error)
    print(json.dumps(said), flush=True)
"""


def repeated(unit, megabytes):
    return gzip.compress(b"text\n") + gzip.compress(unit * (10**6 // len(unit))) * megabytes


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def stating_3_gb(archive):
    at = archive.index(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", 3 * 10**9) + archive[at + 4 :]


def workbook(cells):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write_string(*cell)
    return content.getvalue()


def parquet(column):
    pq.write_table(pa.table({"text": column}), content := io.BytesIO(), store_schema=False)
    return content.getvalue()


def one_text_in_every_row():
    return pa.DictionaryArray.from_arrays(np.zeros(100_000, "int32"), ["word " * 20_000])


def page(**review):
    hotel = {"@type": "Hotel", "name": "Inn", "review": [{"@type": "Review"} | review]}
    return f'<script type="application/ld+json">{json.dumps(hotel)}</script>'.encode()


PAST_A_LIMIT = {
    "large.csv": (lambda: b"", "2 GB"),
    "bomb.csv.gz": (lambda: repeated(b"a\n", 5_000), "100 times its size"),
    "lines.csv.gz": (lambda: repeated(b"a\n", 42), "20,000,000 lines"),
    "line.csv.gz": (lambda: repeated(b",", 100), "line of more than 60 MB"),
    "bomb.zip": (lambda: stating_3_gb(zipped({"a.csv": "text"})), "2 GB"),
    "many.zip": (lambda: zipped({f"{n}.csv": "" for n in range(20_001)}), "20,000 files"),
    "deep.zip": (lambda: zipped({"a.gz": gzip.compress(gzip.compress(repeated(b"a", 1)))}), "deep"),
    "bomb.xlsx": (lambda: stating_3_gb(workbook([(0, 0, "text")])), "2 GB"),
    "corner.xlsx": (lambda: workbook([(0, 0, "text"), (65_000, 16_383, "x")]), "Cell limit"),
    "shared.xlsx": (lambda: workbook(zip(range(22_000), repeat(0), repeat("語" * 32_000))), "2 GB"),
    "shared.parquet": (lambda: parquet(one_text_in_every_row()), "2 GB"),
    "rows.parquet": (lambda: parquet(pa.nulls(20_000_001)), "20,000,000 lines"),
    "wide.csv": (lambda: b"text," * 6_000 + b"rating\n1", "5,000 columns"),
    "quotes.csv": (lambda: b"text,rating\n" + b'a","b,5\n' * 30_000, "quotation marks"),
    "deep.json": (lambda: b'{"a":' * 200 + b"1" + b"}" * 200, "32 levels"),
    "deep.html": (lambda: b"<p itemscope><i itemprop=name>" + b"<b>" * 1_900, "nested too deeply"),
    "tags.html": (lambda: b"<p>" * 1_000_001, "1,000,000 tags"),
    "text.csv": (lambda: b"text,rating\n" + b"word " * 50_000 + b",5\nGood,4", "200,000 bytes"),
    "text.html": (lambda: page(text="word " * 50_000, dateCreated="a" * 10**5), "200,000 bytes"),
    "value.csv": (lambda: b"text,tags\nGood,[" + b"'a" * 500_000, "'tags': None"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in PAST_A_LIMIT.items():
        (folder / name).write_bytes(content())
    os.truncate(folder / "large.csv", 3 * 10**9)
    command = [sys.executable, "-c", CAPPED, *(folder / name for name in PAST_A_LIMIT)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return dict(zip(PAST_A_LIMIT, map(json.loads, done.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_what_is_past_a_limit_is_refused_by_its_name(answers, name):
    assert PAST_A_LIMIT[name][1] in answers[name]
