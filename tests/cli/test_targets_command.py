import io
import json

import pytest
from openpyxl import Workbook

from mpbil.inputs import bit_strings, parse_targets

TARGETS = ["0000111100001111" * 2, "1100" * 8, "01" * 16]
ALL_FOUND = [{"bits": bits, "found": True} for bits in TARGETS]


@pytest.fixture
def clean(tmp_path):
    path = tmp_path / "targets.txt"
    path.write_text("\n".join(TARGETS))
    return path


def test_reports_each_target(mpbil, clean):
    done = mpbil("targets", clean)
    assert done.status == 0
    assert done.out.splitlines()[1].split() == ["1", TARGETS[0], "yes"]
    assert "Found 3 of 3" in done.out


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_spreadsheets_csv_gives_the_clean_files_result(mpbil, clean, tmp_path, encoding):
    rows = "".join(f"Alvo nº {n}; {';'.join(bits)} \r\n\r\n" for n, bits in enumerate(TARGETS))
    path = tmp_path / "alvos.csv"
    path.write_bytes(f"Lição três\r\n{rows}".encode(encoding))
    assert mpbil("targets", path) == mpbil("targets", clean)


def test_a_workbook(mpbil, tmp_path):
    book = Workbook()
    for bits in ["bits", *TARGETS]:
        book.active.append([bits])
    book.save(path := tmp_path / "targets.xlsx")
    assert json.loads(mpbil("targets", path, "--format", "json").out)["targets"] == ALL_FOUND


def test_standard_input(mpbil, clean, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(clean.read_bytes())))
    assert mpbil("targets", "-") == mpbil("targets", clean)


def test_its_csv_can_be_read_again(mpbil, clean):
    assert (
        bit_strings(parse_targets(mpbil("targets", clean, "--format", "csv").out).bits) == TARGETS
    )


def test_a_missed_target_gives_status_1(mpbil, clean):
    done = mpbil("targets", clean, "--maxfev", 20, "--format", "json")
    report = json.loads(done.out)
    assert (done.status, report["success"], report["n_found"]) == (1, False, 0)
    assert report["nfev"] <= 20


@pytest.mark.parametrize(
    ("text", "cause"), [("1100\n11\n0111", "Row 2 has 2 bits"), (None, "cannot be opened")]
)
def test_a_bad_file_is_one_line_and_status_2(mpbil, tmp_path, text, cause):
    path = tmp_path / "bad.csv"
    if text:
        path.write_text(text)
    done = mpbil("targets", path)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
