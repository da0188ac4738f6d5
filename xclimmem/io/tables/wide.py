"""Unfold a table that has a column for each month, or for each day of the month."""

from typing import NamedTuple

import numpy as np

from xclimmem.core.missing import without_markers
from xclimmem.core.options import option
from xclimmem.core.time.stamps import finest, mid_month
from xclimmem.io.tables import dates, spelling
from xclimmem.io.tables.columns import Body, Column
from xclimmem.io.tables.timing import Timed


class Unfolded(NamedTuple):
    """One value a step, and the row of the table that each comes from.

    ``long_name`` and ``units`` are what the layout itself shows the values to be.
    """

    time: np.ndarray
    values: np.ndarray
    rows: np.ndarray
    long_name: str = ""
    units: str = ""


def unfolded(body: Body, timed: Timed, measured: list[Column], months: bool) -> Unfolded | None:
    """The series of a wide table, or None for another. ``months`` says that it is one."""
    year = timed.get("year") or timed.get("date")
    if year is None or not year.is_numeric or {"year", "date"} <= set(timed):
        return None
    headings = [column.heading.text for column in measured]
    if "month" in timed:
        if "day" in timed or len(measured) != 31 or not _are_numbered(headings, 31):
            return None
        body.refuse_short_rows()
        month = dates.whole(timed["month"], "a month", 1, 12)
        return _days(dates.years(year), month[:, None], np.arange(1, 32), _grid(measured))
    places = spelling.month_places(headings)
    if not places and (len(measured) < 12 or not _are_numbered(headings[:12], 12)):
        return None
    if places and sorted(places) != places and (np.diff(places) == 1).sum() == 10:
        raise ValueError(
            "its months do not start with January, so each row spans two years.\n"
            "Give each calendar year a row, or each month."
        )
    if not places and (dates.counts(year, "a year") % 1).any():
        return None
    grid = _grid([measured[place] for place in places] or measured)
    if "day" in timed:
        if not places and (len(measured) > 12 or dates.counts(timed["day"], "a day").max() > 31):
            return None
        body.refuse_short_rows()
        day = dates.whole(timed["day"], "a day", 1, 31)
        return _days(dates.years(year), np.arange(1, 13), day[:, None], grid)
    coverage = _coverage_rows(dates.counts(year, "a year"), grid[:, :12])
    if not (places or months or coverage.any() or _run_like_months(grid, year)):
        if len(measured) > 13:
            return None
        raise ValueError(
            "the columns beside the year could be twelve months or twelve series.\n"
            f"Pass {option('format', 'months')} if they are months, or head them with their names."
        )
    body.refuse_short_rows(but=coverage)
    rows = np.flatnonzero(~coverage)
    values = np.where(grid[coverage, :12] == 0, np.nan, grid[rows, :12]) if coverage.any() else grid
    series = Unfolded(months_of(dates.years(year)[rows]), values[:, :12].ravel(), rows.repeat(12))
    if coverage.any():  # only CRU's tables of temperature have such rows
        return series._replace(long_name="temperature anomaly", units="degC")
    return series


def months_of(years: np.ndarray) -> np.ndarray:
    return mid_month(years.repeat(12), np.tile(np.arange(1, 13), len(years)))


def _are_numbered(headings: list[str], n: int) -> bool:
    return [heading.lstrip("0") for heading in headings] in ([""] * n, [*map(str, range(1, n + 1))])


def _grid(columns: list[Column]) -> np.ndarray:
    return np.stack([column.numbers() for column in columns], axis=1)


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray, grid: np.ndarray) -> Unfolded:
    """Whatever stands for a day that its month does not have also marks the missing ones."""
    every = dates.Dates(
        *(np.broadcast_to(a, grid.shape).ravel() for a in (year[:, None], month, day))
    )
    exist, values = every.exist(), grid.ravel()
    fillers = np.unique(values[~exist])
    if len(fillers) == 1 and fillers[0] != 0:
        values = np.where(values == fillers[0], np.nan, values)
    rows = np.arange(len(grid)).repeat(grid.shape[1])
    return Unfolded(finest(every.days()[exist]), values[exist], rows[exist])


def _coverage_rows(years: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """CRU follows each year's row by one with the percentage of the area that was observed."""
    second = np.arange(len(years)) % 2 == 1
    paired = len(years) % 2 == 0 and (years[::2] == years[1::2]).all()
    percent = np.isin(np.nan_to_num(grid[second]), np.arange(101)).all()
    return second & bool(paired and percent and (np.nan_to_num(grid[~second]) % 1).any())


def _run_like_months(grid: np.ndarray, year: Column) -> bool:
    """Whether unnamed columns show a sign of being months rather than separate series."""
    values = without_markers(grid[:, :12].ravel()).reshape(-1, 12)
    complete = ~np.isnan(values).any(axis=1)
    whole, beside = values[complete], grid[complete, 12:]
    if beside.size:  # their mean or sum follows
        spread = np.median(whole.std(axis=1))
        errors = (np.median(abs(beside[:, 0] / n - whole.mean(axis=1))) for n in (1, 12))
        return bool(min(errors) < 0.05 * spread)
    if grid.shape[1] > 12 or year.outline.marker is not None:
        return grid.shape[1] == 12
    missing = np.isnan(values[-1])
    if (
        len(values) > 2
        and complete[-2]
        and missing[-2:].all()
        and (np.diff(missing * 1) >= 0).all()
    ):
        return not missing[0]  # the last year is unfinished
    if len(whole) < 10:
        return False
    # Neighbours are more alike than months half a year apart, and so are December and January.
    apart = abs(whole[:, 6:] - whole[:, :6]).mean()
    steps = abs(np.diff(whole, axis=1)).mean(), abs(whole[1:, 0] - whole[:-1, 11]).mean()
    return bool(max(steps) < 0.7 * apart)
