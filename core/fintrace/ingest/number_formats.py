"""The number formats of an xlsx workbook that change what a number means.

The workbook reader gives 0.6 for a cell that shows 60%, and 42 for one that shows 000042.
"""

import re
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

PERCENT = "%"
_BUILT_IN = {"9": "0%", "10": "0.00%"}


def _meaning(code: str) -> str | None:
    # A quoted or escaped sign is only decoration: the number is not scaled.
    if PERCENT in re.sub(r'"[^"]*"|[\\_*].', "", code):
        return PERCENT
    return code if re.fullmatch("00+", code) else None


def _styles(archive: ZipFile) -> dict[str, str]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        each.attrib["numFmtId"]: each.attrib["formatCode"]
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(number): meaning
        for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        if (meaning := _meaning(codes.get(style.get("numFmtId", ""), "")))
    }


def _sheet_files(archive: ZipFile) -> dict[str, str]:
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {each.get("Id"): PurePosixPath("/xl", each.attrib["Target"]) for each in relations}
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    return {
        sheet.attrib["name"]: str(files[value]).lstrip("/")
        for sheet in workbook.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _column(reference: str) -> int:
    letters = reference.rstrip("0123456789")
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def _formatted(archive: ZipFile, file: str, styles: dict[str, str]) -> dict[tuple[int, int], str]:
    found = {}
    row = 0
    with archive.open(file) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("}row"):
                # Rows and cells may leave out their position when it is the next one.
                row, column = int(element.get("r", row + 1)), -1
                for cell in element:
                    column = _column(cell.attrib["r"]) if "r" in cell.attrib else column + 1
                    if meaning := styles.get(cell.get("s", "0")):
                        found[row - 1, column] = meaning
                element.clear()
    return found


def number_formats(archive: ZipFile) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, then by row and column from 0: `PERCENT`, or the zeros that pad the number."""
    styles, files = _styles(archive), _sheet_files(archive)
    return {name: _formatted(archive, file, styles) for name, file in files.items() if styles}
