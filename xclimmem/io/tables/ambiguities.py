"""Refuse tables whose columns of times would read without an error, and wrongly."""

import re

import numpy as np

from xclimmem.io.tables import cells, spelling
from xclimmem.io.tables.columns import Column
from xclimmem.io.tables.outline import Outline
from xclimmem.io.tables.timing import Timed

_YEAR = re.compile(r"[12]\d{3}")
# Halves, quarters, half months, dekads, weeks and pentads of a year.
_OTHER_PARTS = (2, 4, 24, 36, 46, 52, 53, 72, 73)


def refuse_years_across(outline: Outline) -> None:
    """A row of years on top would pass for data, and the codes down the side for times."""
    for row in (outline.cells(0), [heading.text for heading in outline.headings]):
        if spelling.role(row[0] if row else "") == "year":
            continue
        years = [int(cell) for cell in row if _YEAR.fullmatch(cell)]
        steps = set(np.diff(years).tolist())
        if len(years) >= max(5, len(row) / 2) and steps in ({1}, {-1}, {5}, {10}):
            raise ValueError(
                f"its years, {years[0]} to {years[-1]}, run across the columns.\n"
                "Transpose it, so that each year has a row."
            )


def refuse_second_times(columns: list[Column], timed: Timed) -> None:
    """Series that stand side by side, each with its own times, would all get the first's."""
    for first in (timed[role] for role in ("year", "date", "age") if role in timed):
        heading = spelling.words(first.heading.text)
        for other in columns[columns.index(first) + 1 :] if heading else ():
            if spelling.words(other.heading.text) != heading or not _are_alike(first, other):
                continue
            for row in np.flatnonzero((first.text() != other.text()) & (other.text() != ""))[:1]:
                raise other.fault(
                    int(row),
                    f"differs from the {first.cell(row)[:80]!r} under the same heading.\n"
                    "Give the table one column of times, or each series a file.",
                )


def _are_alike(first: Column, other: Column) -> bool:
    """Whether both hold times. Beside twelve months, a second "Year" heads their mean."""
    if spelling.role(first.heading.text) != "year":
        return first.is_numeric == other.is_numeric and cells.is_value(other.sample[0])
    return bool(_YEAR.fullmatch(other.sample[0])) and other.place != first.place + 13


def refuse_other_steps(timed: Timed, time: np.ndarray) -> None:
    """Numbers beside the year may count quarters or weeks, and the year may start in October."""
    year, part = timed.get("year"), timed.get("month") or timed.get("day")
    if year is None or part is None or time.dtype.kind != "M" or len(timed) > 2:
        return
    guessed = not part.heading.text and part.is_parsed and year.values.nunique() > 2
    if guessed and part.values.min() == 1 and (most := int(part.values.max())) in _OTHER_PARTS:
        raise ValueError(
            f"the numbers beside the year run from 1 to {most}, like quarters or weeks.\n"
            'Give each row a date, or head the columns "year" and "month" or "day".'
        )
    steps = np.diff(time.astype("M8[M]").astype(int)) if "month" in timed else np.zeros(0)
    back, ahead = np.flatnonzero(steps == -11), (steps == 13).sum()
    if len(back) > 1 and ahead >= len(back) - 1 and 2 * (steps == 1).sum() > len(steps):
        raise year.fault(
            int(back[0]) + 1,
            "is the year of the December before it, as in a water year.\nGive calendar years.",
        )
