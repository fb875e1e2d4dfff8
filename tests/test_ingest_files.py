import gzip
import subprocess
import sys
from datetime import date, datetime

import openpyxl
import pytest

from fintrace.errors import InputError, NotFoundError
from fintrace.ingest import ImportOptions, source_digest
from test_ingest_support import read, read_file

CLEAN = 'source,relation,target,share\nMüller,owns,"B, Inc.",49.9\nC,supplies,D,\n'


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (CLEAN, [2, 3]),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), [2, 3]),
        (CLEAN.encode("utf-16"), [2, 3]),
        (gzip.compress(CLEAN.encode(), mtime=0), [2, 3]),
        (CLEAN.replace("\n", "\n\n"), [3, 5]),
        (CLEAN.replace("\n", ",\n"), [2, 3]),
        (CLEAN.replace(',"', ', "').replace("Müller", "Mu\u0308ller\u200b\xa0"), [2, 3]),
        ("Our links, May\n\n" + CLEAN, [4, 5]),
        ('"Our\nlinks",,,\n,,,\n' + CLEAN, [4, 5]),
        (CLEAN.replace("C,", "source,relation,target,share\nC,"), [2, 4]),
        ("sep=;\nsource;relation;target;share\nMüller;owns;B, Inc.;49,9\nC;supplies;D\n", [2, 3]),
        ("\t主体\t关系\t客体\t持股比例\n\tMüller\t持股\tB,  Inc.\t49.9%\n\tC\t供应\tD\t\n", [2, 3]),
    ],
    ids=range(12),
)
def test_files_as_people_save_them(content, rows):
    got = read(content)
    assert got.facts == read(CLEAN).facts
    assert got.show("source", "target", "share")[0] == ("Müller", "B, Inc.", (49.9, 49.9))
    assert [record["row"] for record in got.records] == rows


def test_an_encoding_is_never_guessed():
    with pytest.raises(InputError, match="--encoding"):
        read(CLEAN.encode("cp1252"))
    assert read(CLEAN.encode("cp1252"), encoding="cp1252").facts == read(CLEAN).facts
    with pytest.raises(InputError, match="--encoding klingon"):
        read(CLEAN, encoding="klingon")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("source,relation,target\n", "no rows"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        (gzip.compress((CLEAN * 9000).encode(), mtime=0)[:-12], "cut short"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        ('source,relation,target\nA,owns,"B\nC,owns,D\n', "Row 2 has a quote"),
        ('source,relation,target\nA,owns,"B\nC,owns,"D"\n', "Row 2 has a quote"),
        ('name\nA\n"B\nC\nD\n', "Row 3 has a quote"),
        (CLEAN * 60 + "A,owns,B," + "9" * 140_000, "131,072"),
    ],
    ids=range(11),
)
def test_files_that_are_refused(content, message):
    with pytest.raises(InputError, match=rf"^table \[1\]\.csv: .*{message}"):
        read(content)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active.append(["Made for a test"])
    links = book.create_sheet("Links")
    links.append([])
    links.append([None, "source", "source_id", "relation", "target", "share", "start"])
    links.append([None, "A", 42, "owns", "B", 0.6, datetime(2024, 3, 5, 12, 30)])
    links.append([None, None, 123.0, "owns", "C", 0.5, date(2024, 1, 2)])
    links.append([None, "D", None, "owns", "E", 7, 2020])
    links["C3"].number_format = "00000"
    links["F3"].number_format = "0.0%"
    links["F4"].number_format = '0.0"%"'
    links.merge_cells("B3:B4")
    entities = book.create_sheet("Entities")
    entities.append(["name", "owners"])
    entities.append(["F", "G (10%)"])
    book.save(tmp_path / "book.xlsx")

    got = read_file(tmp_path / "book.xlsx")
    assert got.show("record", "source", "source_id", "target", "share", "start") == [
        (0, "A", "00042", "B", (60, 60), "2024-03-05"),
        (1, "A", "123", "C", (0.5, 0.5), "2024-01-02"),
        (2, "D", None, "E", (7, 7), "2020"),
        (3, "G", None, "F", (10, 10), None),
    ]
    assert [(r["sheet"], r["row"]) for r in got.records[2:]] == [("Links", 5), ("Entities", 2)]
    assert got.source.notes[0].startswith("Sheet 'About' was skipped")


def test_the_digest_covers_what_shapes_the_reading(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(NotFoundError):
        source_digest(path, ImportOptions())
    with pytest.raises(InputError, match="folder"):
        source_digest(tmp_path, ImportOptions())
    path.write_text(CLEAN, encoding="utf-8")
    plain = source_digest(path, ImportOptions())
    assert plain == read_file(path, known_lists={"Mine": "blocking"}).source.digest
    assert plain != source_digest(path, ImportOptions(released=date(2024, 1, 1)))
    assert plain != source_digest(path, ImportOptions(mapping={"text": "share"}))


def test_reading_does_not_import_pandas(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    script = (
        "import sys; from pathlib import Path; from fintrace import ingest;"
        "ingest.read_source(Path('a.csv'), ingest.ImportOptions(), Path(), print);"
        "assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
