"""Files as people save them give the clean file's result, or a message with the row."""

import io
import logging
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from mpbil import InputError
from mpbil.inputs import Limits, bit_strings, parse_points, parse_targets, read_points, read_targets

POINTS = [[1.5, -2.25], [1234.5, 0.125], [3, 4]]
TARGETS = ["0011", "1100", "0111"]


def workbook(*sheets, number_format="General"):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for row in sheet.iter_rows():
            for cell in row:
                cell.number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def with_sheet_xml(rows):
    """A workbook whose sheet is written by hand."""
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    xml = f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook())) as source,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, xml if name.endswith("sheet1.xml") else source.read(name))
    return saved.getvalue()


def written(save):
    save(text := io.StringIO())
    return text.getvalue()


POINT_FILES = {
    "commas": "1.5,-2.25\n1234.5,0.125\n3,4",
    "spaces": "  1.5   -2.25\n\n1.2345e3\t.125 \n+3 4.\n",
    "commas and spaces": "Run 3\n\n1.5, -2.25\n1234.5 , 0.125\n3, 4\n",
    "decimal commas": "1,5;-2,25\r\n1234,5;0,125\r\n3;4\r\n",
    "decimal commas and spaces": "1,5 -2,25\r1234,5 0,125\r3 4",
    "quoted decimal commas": 'x,y\n"1,5","-2,25"\n"1.234,5","0,125"\n3,4',
    "thousands": "1.5\t-2.25\n1,234.5\t0.125\n3\t4",
    "typeset": "1,5;−2,25\n1\u00a0234,5;0,125\n3;4",
    "title, names, total": "Aula 2;;\n;;\nnome;x;y\nP 1;1,5;-2,25\nP 2;1234,5;0,125\nP 3;3;4\n"
    "Total;1239;1,875\nFonte: UFPR;;",
    "labels": "id,x,y,cluster\n7,1.5,-2.25,0\n9,1234.5,0.125,1\n4,3,4,0",
    "comments": "# 3 points\n1.5 -2.25\n# next: 1 2\n1234.5 0.125\n3 4",
    "R": '"x" "y"\n"1" 1.5 -2.25\n"2" 1234.5 0.125\n"3" 3 4',
    "pandas": pd.DataFrame(POINTS).to_csv(),
    "pandas, filtered": pd.DataFrame(POINTS, index=[7, 2, 5], columns=["x", "y"]).to_csv(),
    "a title like a header": "Group A\n1.5 -2.25\n1234.5 0.125\n3 4",
    "numpy": written(lambda file: np.savetxt(file, POINTS, header="x y")),
    "workbook": workbook(
        [["Read me"]], [["Title"], [], [None, "x", "y"], *([None, *p] for p in POINTS)]
    ),
}
TARGET_FILES = {
    "strings": "0011\n1100\n0111\n",
    "untidy": "My 3 targets\r\n\r\n 0011 \r\n\r\n1100\r\n0111",
    "cells": "b1;b2;b3;b4\n0;0;1;1\n1;1;0;0\n0;1;1;1",
    "groups": "00 11\n11 00\n01 11",
    "names": "name,bits\nTarget 1,0011\nTarget 2,1100\nTarget 3,0111",
    "numbered": "1. 0011\n2. 1100\n3. 0111",
    "numbered both ways": "target,1,2,3,4\n1,0,0,1,1\n2,1,1,0,0\n3,0,1,1,1",
    "kept as text": '\'0011\n="1100"\n0b0111',
    "empty cells beside": ",0011,\n,1100,\n,0111,",
    "repeated": "0011\n1100\n0011\n0111",
    "pandas": pd.DataFrame([[bit == "1" for bit in row] for row in TARGETS]).to_csv(index=False),
    "numpy": written(lambda file: np.savetxt(file, [list(map(int, row)) for row in TARGETS])),
    "workbook of text": workbook([["bits"], *([row] for row in TARGETS)]),
    "workbook of cells": workbook([list(map(int, row)) for row in TARGETS]),
    "workbook that shows zeros": workbook([[11], [1100], [111]], number_format="0000"),
}


@pytest.mark.parametrize("kind", POINT_FILES)
def test_points(kind):
    assert parse_points(POINT_FILES[kind]).tolist() == POINTS


@pytest.mark.parametrize("kind", TARGET_FILES)
def test_targets(kind):
    assert bit_strings(parse_targets(TARGET_FILES[kind]).bits) == TARGETS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "data.csv"
    path.write_text("rótulo;x;y\n1;–1,5;2\n", encoding=encoding)
    assert read_points(path).tolist() == [[-1.5, 2]]
    path.write_text("0011;São João\n1100;é\n", encoding=encoding)
    assert bit_strings(read_targets(str(path)).bits) == ["0011", "1100"]


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ("1,-2\n3,4", [[1, -2], [3, 4]]),
        ("1,5;\n2,25;", [[1.5], [2.25]]),
        ("x\n1.234\n0.5", [[1.234], [0.5]]),
        ("1.234;0,5", [[1234, 0.5]]),
        ("1,234;0,5", [[1.234, 0.5]]),
        ("1.5,−2.25\n".encode(), [[1.5, -2.25]]),
        (workbook([[1.234, "0,5"]]), [[1.234, 0.5]]),
    ],
    ids=range(7),
)
def test_the_rest_of_the_file_settles_a_mark(content, points):
    assert parse_points(content).tolist() == points


REFUSALS = [
    (parse_targets, "bits\n1100\n11\n0111", "Row 3 has 2 bits where others have 4.*leading zeros"),
    (parse_targets, "11\n1100", "Row 1 has 2 bits"),
    (parse_targets, workbook([[1100], [11], [1110]]), "Row 2 has 2 bits"),
    (parse_targets, "1,01E+19\n1,11E+19", "Row 1 .* lost digits"),
    (parse_targets, workbook([[10101010101010101010]]), "Row 1 .* lost digits"),
    (parse_targets, "01O1\n1100\n0111", "Row 1 has “01O1”"),
    (parse_targets, "0011\n1100\n0121", "Row 3 has “0121”"),
    (parse_targets, "0011\noops\n0111", "Row 2 has “oops”"),
    (parse_targets, "0,1,1\n1,,0", "Row 2 has an empty cell"),
    (parse_targets, "0011,1100,0111", "one target or more"),
    (parse_targets, "0011 1100 0111", "one target or more"),
    (parse_points, "1,2\n3\n4,5", "Row 2 has 1 values where others have 2"),
    (parse_points, "NA,2\n3,4\n5,6", "Row 1 has “NA”"),
    (parse_points, "1.5,2\n3,1e999", "Row 2 has “1e999”"),
    (parse_points, "1 kg;2\n3 kg;4", "Row 1 has “1 kg”"),
    (parse_points, "2024-01-02;2;3\n2024-01-03;4;5", "Row 1 has “2024-01-02”"),
    (parse_points, "1,234;5\n6;7", "Row 1 has 1,234.*decimal"),
    (parse_points, "x,y\n1,5,2,5", "Row 2 has 1,5"),
    (parse_points, "1,5,7,7\n3,05,2,1", "Row 2 has 3,05"),
    (parse_points, 'A,1,2\nB,3,4\n"C,5,6\nD,7,8', "Row 3"),
    (parse_points, workbook(POINTS, POINTS), "Several sheets"),
    (parse_points, "x,y\n", "No data"),
    (parse_targets, "\n" * 100_000 + "01", "too much data"),
    (parse_points, "1,2\n" + "," * 100_000 + "3", "too much data"),
    (parse_points, b"", "No data"),
    (parse_points, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00", "Save it as CSV"),
    (parse_points, workbook(POINTS)[:-99], "Save it as CSV"),
    (read_points, "no such file.csv", "cannot be opened"),
    (read_targets, None, "cannot be opened"),
    (parse_targets, None, "readable text"),
]


@pytest.mark.parametrize(("reader", "content", "words"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusals_name_the_row_and_the_cause(reader, content, words):
    with pytest.raises(InputError, match=words):
        reader(content)


@pytest.mark.parametrize(
    ("reader", "field", "size"),
    [
        (parse_targets, "max_bytes", 11),
        (parse_targets, "max_targets", 3),
        (parse_targets, "max_bits", 2),
        (parse_points, "max_points", 3),
        (parse_points, "max_dims", 2),
    ],
)
def test_a_limit_admits_its_own_size_and_no_more(reader, field, size):
    text = "0 1\n1 0\n1 1"
    assert len(reader(text, limits=Limits(**{field: size}))) == 3
    with pytest.raises(InputError, match="limit"):
        reader(text, limits=Limits(**{field: size - 1}))


@pytest.mark.parametrize(
    "rows",
    [
        '<row><c t="n"><v>1</v></c></row>' * 40_000,
        '<row r="2000000000"><c r="A2000000000"><v>1</v></c></row>',
        '<row><c r="XFD1"><v>1</v></c></row>' * 100,
    ],
    ids=["repetitive", "far row", "far columns"],
)
def test_a_small_workbook_that_unpacks_hugely_is_refused(rows):
    data = with_sheet_xml(rows)
    with pytest.raises(InputError, match="Unpacked"):
        parse_points(data, limits=Limits(max_bytes=20_000, max_unpacked_bytes=1_000_000))


SEEDED = settings(derandomize=True, max_examples=400, deadline=None, database=None)
PIECES = [*"0125.,;|\t\n\r \"'-e#\x00é", "\n", "0110", "1.5", "id", "name", "total", "true"]
BOOK = workbook([[0, 1], [1, 0]])


@SEEDED
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
    | st.binary(max_size=20)
    | st.integers(0, len(BOOK)).map(lambda place: BOOK[:place] + b"?" + BOOK[place + 1 :])
)
def test_any_content_gives_a_result_or_an_input_error(content):
    for read in (parse_points, lambda content: parse_targets(content).bits):
        try:
            values = read(content)
        except InputError as error:
            assert str(error).isprintable()
        else:
            assert values.ndim == 2 and values.size and np.isfinite(values).all()


@settings(SEEDED, max_examples=150)
@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2), min_size=1, max_size=4),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    st.booleans(),
    st.booleans(),
)
def test_what_pandas_writes_is_read_exactly(points, marks, header, names):
    frame = pd.DataFrame(points, columns=["x", "y"], index=list("ABCD")[: len(points)])
    text = frame.to_csv(sep=marks[0], decimal=marks[1], header=header, index=names)
    try:
        assert parse_points(text).tolist() == frame.to_numpy().tolist()
    except InputError as error:
        assert error.code.startswith("ambiguous")


def points(content, **choices):
    return parse_points(content, **choices).tolist()


def targets(content, **choices):
    return bit_strings(parse_targets(content, **choices).bits)


def saved(rows, **options):
    return written(lambda file: np.savetxt(file, rows, **options))


TWO = [[1.5, 2.25], [3.5, 4]]
ROWS = "1.5,2.25\n3.5,4\n"
NAMED = "A,1.5,2.25\nB,3.5,4\n"


@pytest.mark.parametrize(
    "content",
    [
        "#1,1.5,2.25\n#2,3.5,4",
        "# 1,1.5,2.25\n# 2,3.5,4",
        "name,x,y\nred,1.5,2.25\n#00FF00,3.5,4",
        "% fat;1,5;2,25\n% salt;3,5;4",
        "#comment\n#1 1.5 2.25\n# and 1 more\n#2 3.5 4",
        "CustomerID,a,b\n1,1.5,2.25\n2,3.5,4",
        "x,y,user_id\n1.5,2.25,70\n3.5,4,12",
        "#,x,y\n1,1.5,2.25\n2,3.5,4",
        "# id,x,y\n1,1.5,2.25\n2,3.5,4",
        saved([[1, 1.5, 2.25], [2, 3.5, 4]], header="id x y"),
        saved([[1, 1.5, 2.25], [2, 3.5, 4]], header="id x y", delimiter=","),
        saved([[1, 1.5, 2.25], [2, 3.5, 4]], header="Run 7\nid,x,y", delimiter=",", footer="end"),
        "(1.5, 2.25)\n(3.5, 4)",
        "[(1.5,2.25),\n (3.5,4)]",
        "(1,5; 2,25)\n(3,5; 4)",
        str(np.array(TWO)),
        "Author,Ana\nDate,2024-01-02\n\nname,x,y\n" + NAMED + "\nMeasured twice",
        "name,x,y\n" + NAMED + "Mean,2.5,3.125",
        "x,y\n1.5,2.25\nx,y\n3.5,4",
        "x,y,name\n1.5,2.25,A\n3.5,4,B\n5,6.25,Total\n2.5,3.125,Mean",
        "id,x,y,notes\n7,1.5,2.25,\n3,3.5,4,",
        "id,x,y,\n7,1.5,2.25,\n3,3.5,4,checked",
        "```csv\nname,x,y\n" + NAMED + "```",
        str(TWO),
        "Two towns\n" + NAMED,
        ROWS + "Source: a ruler\nMeasured twice by Ana",
    ],
)
def test_files_that_leave_no_doubt(content):
    assert points(content) == TWO


@pytest.mark.parametrize(
    ("read", "content", "row"),
    [
        *[(targets, f"0011\n1100\n{bad}", 3) for bad in ("01OO", "OIIO", "x0011", "oops", "#N/A")],
        *[(targets, f"name,bits\n{bad}\nB,0011\nC,1100", 2) for bad in ("A,O011", "A,", "A,oops")],
        *[(points, f"name,x,y\n{bad}\n{NAMED}", 2) for bad in ("C,,", "C,lost,lost", "#3,NA,NA")],
        *[(points, f"{bad}\n{NAMED}", 1) for bad in ("C,,", "C,NA,NA", "C,1,")],
        *[(points, f"{NAMED}{bad}", 3) for bad in ("C,,", "C", "#3,1.5", "New York,,", "C,no,no")],
        *[
            (points, f"x,y\n{ROWS}{bad}", 4)
            for bad in ("NA,NA", "#DIV/0!", "#DIV/0!,#REF!", "nan,nan", "-,-", "?,?", "inf,inf")
        ],
        (points, "x,y\nlost,lost\n" + ROWS, 2),
        (points, ROWS + "\nno data,no data", 4),
        (targets, "0011\n1100\nO0 11", 3),
        (targets, "0011\n1100\nT3: oops", 3),
        *[(targets, f"One: 0011\nTwo: 1100\n{bad}", 3) for bad in ("Three: oops", "Three:")],
        (targets, "T1,oops\nT2,0011\nT3,1100", 1),
        (targets, "A 0011\nB 1100\nC no data", 3),
        *[(points, f"x,y\n{ROWS}{bad}", 4) for bad in ("error", "not measured")],
        (points, "NULL,NULL\n" + ROWS, 1),
        (points, "x,y,z\n1.5,2,NA\n3.5,4,NA", 2),
        (points, workbook([["x", "y", "z"], [1.5, 2, "=A2*2"], [3.5, 4, "=A3*2"]]), 2),
        (points, workbook([*TWO, ["=A1*2", "=B1*2"]]), 3),
    ],
)
def test_damaged_data_is_refused_and_never_skipped(read, content, row):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert refusal.value.facts["row"] == row


COUNTED = [[7, 1.5], [8, 0.5], [9, 4.5]]
BOOK = workbook(TWO, COUNTED)
DOUBTS = [
    (points, "0,1\n" + ROWS, {"header": 1}, TWO),
    (points, "0,1\n" + ROWS, {"header": 0}, [[0, 1], *TWO]),
    (points, "Sales\n\ncity,2019,2023\n" + NAMED, {"header": 3}, TWO),
    (points, "0,1,2\n5,3,8\n9,9,1", {"header": 1}, [[5, 3, 8], [9, 9, 1]]),
    (targets, "0\n0011\n1100", {"header": 1}, ["0011", "1100"]),
    (targets, "0,1\n1,1\n0,0", {"header": 1}, ["11", "00"]),
    (points, ROWS + "5,6.25", {"last_row": 2}, TWO),
    (points, ROWS + "2.5,3.125", {"last_row": 3}, [*TWO, [2.5, 3.125]]),
    (points, ROWS + "5,6.25\n2.5,3.125", {"last_row": 2}, TWO),
    (points, NAMED + ",2.5,3.125\n,1.41,1.24", {"last_row": 2}, TWO),
    (points, NAMED + "Sum,5,6.25\nSpread,2,1.75", {"last_row": 2}, TWO),
    (points, NAMED + "Total,7,7", {"last_row": 3}, [*TWO, [7, 7]]),
    (points, "Customer,a\n7,1.5\n8,0.5\n9,4.5", {"columns": ["a"]}, [[1.5], [0.5], [4.5]]),
    (points, "7 1.5\n8 0.5\n9 4.5", {"columns": "1-2"}, COUNTED),
    (points, "1.200;3.400", {"decimal": ","}, [[1200, 3400]]),
    (points, "1.200\t3.400", {"decimal": "."}, [[1.2, 3.4]]),
    (points, "1,5\n2,25", {"decimal": ","}, [[1.5], [2.25]]),
    (points, "x\n1,5\n2,25", {"decimal": ","}, [[1.5], [2.25]]),
    (points, "1,5\n2,25", {"decimal": "."}, [[1, 5], [2, 25]]),
    (points, "1,5\n2\n7,25", {"decimal": ","}, [[1.5], [2], [7.25]]),
    (points, "a,b,c\n2.25,2024-01-02,1.5\n4,2024-01-03,3.5", {"columns": ["c", 1]}, TWO),
    (points, BOOK, {"sheet": "Sheet1"}, TWO),
    (targets, workbook([[110], [101]]), {"bits": 4}, ["0110", "0101"]),
    (targets, "11\n1100", {"bits": 4}, ["0011", "1100"]),
    (targets, "a,b\n0011,1100", {"columns": "b"}, ["1100"]),
]


@pytest.mark.parametrize(("read", "content", "choice", "data"), DOUBTS, ids=range(len(DOUBTS)))
def test_a_doubt_names_the_choice_that_settles_it(read, content, choice, data):
    with pytest.raises(InputError, match=next(iter(choice))):
        read(content)
    assert read(content, **choice) == data


@pytest.mark.parametrize(
    "content",
    ["0 0\n1 0\n0 1\n1 1", "x,y\n1,5\n2,25", "1, 5\n2, 25", "(1,5)\n(2,25)", "1.200 3.400"],
)
def test_small_plain_files_raise_no_question(content):
    assert parse_points(content).shape[1] == 2


@pytest.mark.parametrize(
    "choice",
    [
        {"header": -1},
        {"header": "1"},
        {"last_row": 0},
        {"columns": "3"},
        {"columns": 2.5},
        {"columns": ["w"]},
        {"decimal": ";"},
        {"colums": "1"},
    ],
)
def test_a_bad_choice_is_refused(choice):
    with pytest.raises(InputError):
        points(ROWS, **choice)


def test_what_was_skipped_is_said(caplog):
    with caplog.at_level(logging.WARNING, "mpbil.inputs"):
        points(ROWS)
        points("Survey\nname,x,y\n" + NAMED + "\nSource: a ruler")
        targets("0011\n1100\n0011")
    assert caplog.messages == ["Skipped rows 1-2,6 and column 1.", "Skipped row 3."]


@pytest.mark.parametrize(
    "text",
    [
        "P1: 1.5, 2\nP2: 3.5, 4",
        "x, y\nP1: 1, 2\nP2: 3, 4",
        "A 1, 2\nB 3, 4",
        "a=1.5; 2\nb=3; 4",
        "2, 1.5 # first\n4, 3 # second",
    ],
)
def test_a_number_that_shares_a_cell_with_a_name_is_not_lost(text):
    with pytest.raises(InputError) as refusal:
        parse_points(text)
    assert refusal.value.code == "ambiguous_name"


@pytest.mark.parametrize(
    "text",
    [
        "Plot 7, 1.5, 2\nPlot 9, 3, 4",
        "month,a,b\nJan 2020,1.5,2\nFeb 2020,3,4",
        "P1: 1.5 2\nP2: 3 4",
    ],
)
def test_numbered_names_are_skipped(text):
    assert parse_points(text).tolist() == [[1.5, 2], [3, 4]]
