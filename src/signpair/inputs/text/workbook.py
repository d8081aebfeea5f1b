"""This module reads the cells of an .xlsx workbook, as the text that the sheet shows."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from signpair.errors import InputError
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import MAX_LINE
from signpair.inputs.text.unpacking import ZIP_MAGIC, guarded, open_zipped

ROWS_TO_JUDGE = 200


def is_workbook(file: InputFile) -> bool:
    with file.open_bytes() as stream:
        if stream.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
            return False
        return "xl/workbook.xml" in zipfile.ZipFile(stream).namelist()


def workbook_rows(file: InputFile, is_id: Callable[[str], bool]) -> Iterator[tuple[int, list[str]]]:
    """Yield the numbered rows of the one sheet that holds the data."""
    import openpyxl  # It is slow to import, and seldom needed.

    with file.open_bytes() as stream:
        # zipfile never reads past a member's declared size, so the declared sizes can be trusted.
        file.check_unpacked(sum(member.file_size for member in zipfile.ZipFile(stream).infolist()))
        _check_cell_sizes(file, zipfile.ZipFile(stream))
        try:
            with warnings.catch_warnings(action="ignore"):  # They are only about styles.
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            yield from enumerate(_rows(_data_sheet(file, book.worksheets, is_id)), 1)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # openpyxl has no error class for damage.
            raise file.error(f"the workbook is damaged ({error}). Save it again.") from error


def _check_cell_sizes(file: InputFile, workbook: zipfile.ZipFile) -> None:
    """Refuse a huge cell before an XML parser loads it. Its text is a run of bytes with no tag."""
    for name in workbook.namelist():
        if not name.endswith(".xml"):
            continue
        run = 0
        with open_zipped(file, workbook, name) as member:
            for chunk in iter(partial(guarded(file, member).read, 2**16), b""):
                run = len(chunk.rpartition(b"<")[2]) + (0 if b"<" in chunk else run)
                if run > MAX_LINE:
                    raise file.error(f"has a cell of over {MAX_LINE:,} characters. Remove it.")


def _data_sheet(file: InputFile, sheets: list[Any], is_id: Callable[[str], bool]) -> Any:
    """Return the only sheet that has expected ids, or else the only one that is not empty."""
    heads = {
        sheet: [cell for row in islice(_rows(sheet), ROWS_TO_JUDGE) for cell in row if cell]
        for sheet in sheets
    }
    filled = [sheet for sheet in sheets if heads[sheet]]
    fitting = [s for s in filled if any(is_id(cell.strip()) for cell in heads[s])] or filled
    if len(fitting) > 1:
        titles = ", ".join(repr(sheet.title) for sheet in fitting)
        raise file.error(f"several sheets could hold the data ({titles}). Save one on its own.")
    return (fitting or sheets)[0]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs declare too few rows, which cuts the sheet short.
    return ([_shown(cell) for cell in row] for row in sheet.iter_rows())


def _shown(cell: Any) -> str:
    """Return a cell's text. Only a number format such as 00.00 keeps the zeros of 01.10."""
    if cell.value is None:
        return ""
    if cell.data_type == "n" and (zeros := re.fullmatch(r"0+(?:\.(0+))?", cell.number_format)):
        padded = f"{cell.value:0{len(zeros[0])}.{len(zeros[1] or '')}f}"
        if float(padded) == cell.value:
            return padded
    return str(cell.value)
