import re
import zipfile

import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from cli.app import app
from db.errors import GuestlensError
from gui.queries.scope import Scope
from gui.reports.writing import write_report


def test_the_command_writes_a_pdf_with_charts_and_no_screen(
    guestlens, analysed, tmp_path, monkeypatch
):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    done = guestlens(
        "report", "r.pdf", "--place", "hotel fenicottero blu", "--workspace", analysed.folder
    )
    assert "Hotel Fenicottero Blu" in done.stdout
    content = (tmp_path / "r.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert len(re.findall(rb"/Type /Page\b", content)) > 1
    assert content.count(b"/Subtype /Image") > 2


def test_the_command_spares_a_file_that_exists(tmp_path):
    (mine := tmp_path / "mine.xlsx").write_text("My accounts")
    assert "--force" in str(CliRunner().invoke(app, ["report", str(mine)]).exception)
    assert mine.read_text() == "My accounts"


def test_an_areas_workbook_has_its_places_and_true_figures(analysed, tmp_path):
    title = write_report(analysed, Scope(kind="hotel"), tmp_path / "r.xlsx", area=" CHANIA")
    head, *rows = (
        CalamineWorkbook.from_path(tmp_path / "r.xlsx")
        .get_sheet_by_name("Places", load_merged_cells=False)
        .to_python()
    )
    with analysed.read() as connection:
        counts = connection.execute(
            "select name, count(*) from reviews join places using (place_id)"
            " where city = 'Chania' and kind = 'hotel' group by name"
        ).fetchall()
    assert title == "Chania"
    assert {row[0]: row[head.index("Reviews")] for row in rows} == dict(counts)


def test_a_review_that_looks_like_a_formula_stays_text(analysed, tmp_path):
    write_report(analysed, Scope().at("", "own:odd"), tmp_path / "r.xlsx")
    book = zipfile.ZipFile(tmp_path / "r.xlsx")
    assert "=1+1 The crème" in book.read("xl/sharedStrings.xml").decode()
    assert not any(b"<f>" in book.read(name) for name in book.namelist() if "worksheets" in name)


@pytest.mark.parametrize(
    ("name", "scope", "area", "cause"),
    [
        ("r.doc", Scope(), None, "End it in .pdf or .xlsx"),
        ("r.xlsx", Scope(), "Atlantis", "Atlantis"),
        ("r.xlsx", Scope(language="xx"), None, "no reviews"),
        ("missing/r.xlsx", Scope(), None, "Cannot write"),
    ],
)
def test_a_report_that_cannot_be_made_says_why(analysed, tmp_path, name, scope, area, cause):
    with pytest.raises(GuestlensError, match=cause):
        write_report(analysed, scope, tmp_path / name, area=area)
    assert not list(tmp_path.glob("r.*"))
