"""Let pandas parse a table's rows into columns, and convert what it leaves as text."""

import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from xclimmem.core.options import option
from xclimmem.io.tables import cells, spelling
from xclimmem.io.tables.headings import Heading
from xclimmem.io.tables.outline import Outline

_GROUPED = re.compile(r"[-+−–]?[1-9]\d{0,2}(,\d{3})+")
_USUAL_MISSING = ("NA", "NaN", "nan", "N/A", "#N/A")


@dataclass(frozen=True, eq=False)
class Column:
    """The values that pandas read at one ``place`` of the rows: numbers, or else text."""

    heading: Heading
    values: pd.Series
    outline: Outline
    place: int
    decimal: str = "."

    @property
    def is_parsed(self) -> bool:
        return self.values.dtype.kind in "iuf"

    @cached_property
    def sample(self) -> list[str]:
        return _sample(self.outline, self.place)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether this holds numbers, even if a few cells are mistyped."""
        if self.is_parsed:
            return True
        filled = [cell for cell in self.sample if not cells.MISSING.fullmatch(cell)]
        return cells.are_numbers(filled or cells.subsample(self.distinct()[1]))

    def cell(self, row: int) -> str:
        """A cell as it is written."""
        return "".join(self.outline.cells(row)[self.place : self.place + 1])

    def text(self) -> np.ndarray:
        """Every cell as it is written."""
        if not self._is_text:
            return np.array([self.cell(row) for row in range(len(self.values))], object)
        return self.values.to_numpy(object, na_value="")

    def characters(self, most: int) -> np.ndarray:
        """Every cell as bytes of one width, cut to at ``most`` so many."""
        if isinstance(self.values.iloc[0], bytes):
            found = np.asarray(self.values.to_numpy(), "S")
            if not found.view(np.uint8)[found.itemsize - 1 :: found.itemsize].any():
                return found
        return np.array([cell.encode()[:most] for cell in self.text()])

    @property
    def _is_text(self) -> bool:
        """Whether pandas kept the cells as they are written."""
        return pd.api.types.infer_dtype(self.values) == "string"

    def distinct(self) -> tuple[np.ndarray, list[str]]:
        """Each row's place among the column's different cells, and those cells."""
        codes, found = pd.factorize(
            self.values if self._is_text else self.text(), use_na_sentinel=False
        )
        return codes, [cell.strip() if isinstance(cell, str) else "" for cell in found.tolist()]

    def fault(self, row: int, what: str) -> ValueError:
        where = f" in column {self.heading.text!r}" if self.heading.text else ""
        return ValueError(f"line {self.outline.line(row)}: {self.cell(row)[:80]!r}{where} {what}")

    def converted(self, convert: Callable[[str], float], fault: str) -> np.ndarray:
        """The column as float64. ``convert`` gets each different cell of one left as text."""
        if self.is_parsed:
            return self.values.to_numpy(float)
        codes, found = self.distinct()
        values = np.empty(len(found))
        for code, cell in enumerate(found):
            try:
                values[code] = convert(cell)
            except ValueError:
                raise self.fault(int((codes == code).argmax()), fault) from None
        return values[codes]

    def numbers(self) -> np.ndarray:
        """The column as float64, each number at its face value."""
        return self.converted(
            lambda cell: _number(cell, self.decimal),
            f"is not a number with the decimal mark {self.decimal!r}.\n"
            f"Correct it, leave it empty if it is missing, or pass {option('decimal')}.",
        )


@dataclass(frozen=True, eq=False)
class Body:
    """A table's columns, and the rows in which blanks hide which cell is empty."""

    columns: list[Column]
    short: np.ndarray

    def refuse_short_rows(self, but: np.ndarray | None = None) -> None:
        for row in np.flatnonzero(self.short if but is None else self.short & ~but)[:1]:
            raise _wrong_width(self.columns[0].outline, int(row), self.columns[-1].place + 1)


def parse(outline: Outline, decimal: str | None) -> Body:
    """Read the rows. ``decimal`` is the user's decimal mark, if any."""
    spaced = outline.delimiter == " "
    headings = outline.headings or [Heading()] * _usual_width(outline)
    width = len(headings)
    samples = [_sample(outline, place) for place in range(width)]
    timed = [bool(spelling.role(heading.text)) for heading in headings]
    timed[0] |= not any(timed)
    numeric = [
        cells.are_numbers(sample) and not spelling.names_a_label(heading.text)
        for sample, heading in zip(samples, headings, strict=True)
    ]
    measures = [i for i in range(width) if numeric[i] and not timed[i]]
    seen = [cell for i in measures for cell in samples[i]]
    mark = decimal or _decimal_mark(seen) or "."
    frame = _frame(outline, samples, numeric, mark)
    columns = [Column(h, frame[i], outline, i, mark) for i, h in enumerate(headings)]
    if not decimal and not _decimal_mark(seen):
        left = [columns[i] for i in measures if not columns[i].is_parsed and columns[i].is_numeric]
        mark = _late_mark(left)
        columns = [replace(column, decimal=mark) for column in columns]
    # Beside blanks, words that follow the last number are a remark, such as "Provisional".
    beyond = frame[width].dropna().drop_duplicates()
    for row, cell in zip(beyond.index, map(str, beyond), strict=True):
        if cell.strip() and not (spaced and numeric[-1] and cells.is_word(cell)):
            raise _wrong_width(outline, row, width)
    short = np.zeros(len(frame), bool)
    if spaced and not columns[-1].is_parsed:
        short = frame[width - 1].isin(["", b""]).to_numpy(bool, copy=True)
        if short.any() and (filled := outline.with_holes_filled(short, width)):
            return parse(filled, decimal)
        # An unfinished last row is shorter than the one before; one with a hole is not.
        lengths = [len(outline.lines[place].rstrip()) for place in outline.rows[-2:]]
        short[-1] &= lengths[-1] >= lengths[0]
    return Body([c for c in columns if c.heading.text or not _is_empty(c)], short)


def _sample(outline: Outline, place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in outline.sample]


def _usual_width(outline: Outline) -> int:
    """The commonest number of cells. Of two that are about as common, the larger."""
    counts = Counter(map(len, outline.sample))
    return max(width for width, count in counts.items() if 2 * count >= max(counts.values()))


def _frame(
    outline: Outline, samples: list[list[str]], numeric: list[bool], mark: str
) -> pd.DataFrame:
    """The columns by place, and one more that holds whatever follows the last."""
    width, rows, delimiter = len(samples), outline.rows, outline.delimiter
    content = outline.lines.joined(delimiter.join(map(str, range(width + 1))), rows)
    if len(rows) * width > 10 * len(content) + 10**6:
        raise ValueError(f"it has {width} headings, but its rows hold far fewer cells.")
    seen = {cell for i, sample in enumerate(samples) if numeric[i] for cell in sample}
    missing = {*_USUAL_MISSING, *filter(cells.MISSING.fullmatch, seen)} - {""}
    missing |= set() if delimiter == " " else {""}
    # The quick parser may be off in the last bit of a long number, or of one with an exponent.
    exact = any(len(cell) > 15 or "e" in cell.lower() for cell in seen)
    try:
        frame = pd.read_csv(
            io.BytesIO(content),
            sep=r"\s+" if delimiter == " " else delimiter,
            usecols=range(width + 1),
            index_col=False,
            dtype={str(i): kind for i in range(width) if (kind := _kind(outline, i, samples[i]))},
            decimal=mark,
            float_precision="round_trip" if exact else None,
            keep_default_na=False,
            na_values={str(i): missing for i in range(width) if numeric[i]} | {str(width): [""]},
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError:
        frame = pd.DataFrame()
    if len(frame) != len(rows):
        row = next((r for r, place in enumerate(rows) if outline.lines[place].count('"') % 2), 0)
        raise ValueError(f"line {outline.line(row)} opens a quote that it does not close.")
    return frame.set_axis(range(width + 1), axis=1)


def _kind(outline: Outline, place: int, sample: list[str]) -> str | None:
    """Keep labels such as 001 from becoming numbers, and take dates as bytes, which is quick."""
    heading = outline.headings[place].text if outline.headings else ""
    if spelling.names_a_label(heading):
        return "str"
    timed = spelling.role(heading) if outline.headings else place == 0
    if timed and not cells.are_numbers(sample) and all(map(spelling.looks_like_date, sample)):
        return f"S{max(map(len, sample)) + 4}"
    return None


def _is_empty(column: Column) -> bool:
    if any(column.sample):
        return False
    return bool(column.values.isna().all() if column.is_parsed else not any(column.text()))


def _wrong_width(outline: Outline, row: int, width: int) -> ValueError:
    return ValueError(
        f"line {outline.line(row)} has {len(outline.cells(row))} cells, but the table has {width} "
        "columns.\nWrite NaN for a missing value, and quote a cell that holds the delimiter."
    )


def _decimal_mark(numbers: list[str]) -> str | None:
    """The decimal mark, if these numbers leave no doubt."""
    for cell in numbers:
        if "," in cell and cells.is_quantity(cell) and not _GROUPED.fullmatch(cell):
            return "," if cell.rindex(",") > cell.rfind(".") else "."
    return "." if any("." in cell and cells.is_quantity(cell) for cell in numbers) else None


def _late_mark(unparsed: list[Column]) -> str:
    """Decide from all the cells that pandas left as text what the sample left open."""
    if mark := _decimal_mark([cell for column in unparsed for cell in column.distinct()[1]]):
        return mark
    for column in unparsed:
        for row in (row for row, cell in enumerate(column.text()) if "," in cell):
            if column.outline.delimiter == ";":
                return ","
            raise column.fault(
                row,
                "could hold a decimal comma or a thousands separator.\n"
                f'Pass {option("decimal", ",")} or "."',
            )
    return "."


def _number(cell: str, decimal: str) -> float:
    swapped = cell.translate({ord(","): ".", ord("."): ","}) if decimal == "," else cell
    try:
        return float(swapped)
    except ValueError:
        if cells.MISSING.fullmatch(cell):
            return np.nan
    # The Met Office marks an estimate with * and an automatic reading with #.
    plain = swapped.translate(str.maketrans("−–dD", "--ee")).rstrip("*#")
    # Beside decimal commas, a bare 1.234 is as likely a slip of the hand as a thousand.
    fraction = r"\.\d*" if decimal == "," else r"(\.\d*)?"
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([,'\s]\d{{3}})+{fraction}", plain):
        plain = re.sub(r"[,'\s]", "", plain)
    return float(plain)
