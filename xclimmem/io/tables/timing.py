"""Decide which of a table's columns tell the time, and read it from them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from xclimmem.core.options import option
from xclimmem.core.time.stamps import mid_month
from xclimmem.io import ages
from xclimmem.io.tables import dates, spelling
from xclimmem.io.tables.columns import Column
from xclimmem.io.tables.text import Text

Timed = dict[str, Column]

DEPTH = re.compile(r"(.* )?(depth|mbsf|mcd)\b.*|(top|bottom|height|distance)( [cmk]?m)?")
_SHORT_STEPS = re.compile(r"\b(months?|weeks?|days?|hours?|seconds?)\b")
_MENTIONS_AGES = re.compile(
    r"(?i)\b(yrs?|years?|ka|kyr)\W+B\.?P\b|before present|\bb2k\b|^\W*age\b"
)
_SAYS_YEARS_ARE_AGES = re.compile(
    r"(?i)\byears? ?(are|is|[:=])[a-z ]{0,20}(before present|\bB\.?P\b)"
)


def time_columns(columns: list[Column]) -> tuple[Timed, list[Column]]:
    """The columns that tell the time, by their role, and the others."""
    roles = [_role(column) for column in columns]
    roles = [
        None if _measures(c, columns, roles) else r for c, r in zip(columns, roles, strict=True)
    ]
    if set(roles) <= {None, "clock", "season"}:
        start = _first_dated(columns)
        for place, role in enumerate(_unheaded_roles(columns[start:]), start):
            roles[place] = role
    # Names of months or seasons complete a column of years.
    lacking = "month" not in roles and not {"year", "date"} <= set(roles)
    if (
        "season" in roles
        and lacking
        and all(c.is_numeric for c, r in zip(columns, roles, strict=True) if r == "date")
    ):
        roles = [{"season": "month", "date": "year"}.get(role or "", role) for role in roles]
    roles = [None if role == "season" else role for role in roles]
    timed = {role: columns[roles.index(role)] for role in roles if role}
    rest = [c for c, role in zip(columns, roles, strict=True) if not role or role == "age"]
    return timed, [c for c in rest if c is not timed.get("age") and not _is_row_count(c)]


def time_of(timed: Timed, text: Text, notes: Sequence[str]) -> np.ndarray:
    """Each row's time."""
    seconds = _seconds(timed)
    month = timed.get("month")
    apart = "year" in timed and ("day" in timed or "date" not in timed)
    daily = "day" in timed or "day of year" not in timed
    if apart and daily and month and not spelling.looks_like_date(month.sample[0]):
        years, months = dates.years(timed["year"]), dates.whole(month, "a month", 1, 12)
        if "day" not in timed:
            return mid_month(years, months)
        days = dates.whole(timed["day"], "a day", 1, 31)
        return dates.axis(timed["day"], dates.Dates(years, months, days, seconds))
    day = timed.get("day of year") or timed.get("day")
    if day and "year" in timed and "date" not in timed and day.is_numeric:
        return dates.from_day_of_year(timed["year"], day, seconds)
    order = ("date", "day", "month", "year", "age", "day of year")
    role = next((role for role in order if role in timed), None)
    if role is None:
        raise ValueError('no column tells the date.\nHead one "date" or "year".')
    column = timed[role]
    heading = column.heading.text
    aged = role == "age" or text.epoch is not None or spelling.hints_at_age(heading)
    if role == "age" or (aged and column.is_numeric):
        return ages.as_years(dates.counts(column, "an age"), heading, text.epoch)
    time = dates.from_column(column, text.dayfirst, seconds)
    may_be_age = spelling.words(heading) in ("year", "years") and any(
        map(_SAYS_YEARS_ARE_AGES.search, notes)
    )
    if not column.is_numeric or (role == "year" and not may_be_age):
        return time
    counted = role not in ("date", "year") or _SHORT_STEPS.search(
        spelling.words(heading).removeprefix("year month")
    )
    if time.dtype.kind != "M" and counted:
        raise column.fault(0, "is no date by itself.\nGive columns year, month and day, or a date.")
    if time.dtype.kind != "M" and any(map(_MENTIONS_AGES.search, notes)):
        raise column.fault(
            0,
            "could be a year or an age, of which the text above speaks.\n"
            f'Pass {option("epoch", 1950)} for ages before present, or head the column "Year CE".',
        )
    if time.dtype.kind == "f" and not spelling.role(heading) and not _is_ordered(time):
        raise ValueError('no column tells the date.\nHead one "date" or "year".')
    return time


def restates(column: Column, time: np.ndarray) -> bool:
    """Whether a column only gives the time again: as a decimal date, a bound, a year or a month."""
    heading = spelling.words(column.heading.text)
    if not column.is_parsed or not re.search(r"^$|time|date|year", heading):
        return False
    rows = np.linspace(0, len(time) - 1, 200).astype(int)
    values, stamps = column.values.to_numpy()[rows], time[rows]
    if time.dtype.kind != "M":
        return bool(np.ptp(stamps) > 2 and (abs(values - stamps) <= 1).all())
    months = stamps.astype("M8[M]").astype(int)
    near = abs(values - (1970 + months / 12)) <= 1
    return bool(near.all() or (np.ptp(months) > 5 and (values == months % 12 + 1).all()))


def _role(column: Column) -> str | None:
    """A column's role by its heading, or by cells that can be nothing else."""
    role = spelling.role(column.heading.text)
    if column.is_parsed:
        return role
    if all(map(spelling.CLOCK.fullmatch, column.sample)):
        return "clock" if role or not column.heading.text else None
    named = role is None and all(map(spelling.month_or_season, column.sample))
    return "season" if named else role


def _measures(column: Column, columns: list[Column], roles: list[str | None]) -> bool:
    """Whether "age", "days" or "mm" heads a measurement, since other columns tell the time."""
    heading = spelling.words(column.heading.text)
    if spelling.role(column.heading.text) == "age":
        return "year" in roles or "date" in roles
    role = spelling.role(column.heading.text)
    if role not in (None, "year", "date") and column.is_parsed and _is_annual(columns, roles):
        # A day of flowering, hours of sunshine, or millimetres of rain.
        return role != "month" or column.values.max() > 12
    if heading == "days" and "month" in roles:
        month = columns[roles.index("month")]
        return len(month.values) > 2 and len({month.cell(row) for row in range(3)}) == 3
    return heading in ("days", "mm") and "date" in roles and "year" not in roles


def _is_annual(columns: list[Column], roles: list[str | None]) -> bool:
    """Whether each row has a year of its own, and no month that a day could complete."""
    if "year" not in roles or {"month", "day"} <= set(roles):
        return False
    years = columns[roles.index("year")].values
    return len(years) > 2 and years.iloc[0] != years.iloc[1] and years.is_unique


def _first_dated(columns: list[Column]) -> int:
    """Where no heading names the time: a column of dates, an unheaded one, or the first number."""
    for place, column in enumerate(columns):
        if not column.is_numeric and spelling.looks_like_date(column.sample[0]):
            return place
    numeric = [i for i, column in enumerate(columns) if column.is_numeric]
    headings = {i: spelling.words(columns[i].heading.text) for i in numeric}
    if len(numeric) > 2 and _is_row_count(columns[0]) and _holds_years(columns[numeric[1]]):
        return numeric[1]
    # A later column may name the time in passing, if the first cannot be it.
    skipped = [
        i
        for i in numeric[:1]
        if DEPTH.fullmatch(headings[i]) or spelling.names_a_label(headings[i])
    ]
    hinted = [
        i
        for i in numeric
        if skipped and re.search(r"\b(years?|yrs?|date|datum|time|age)\b", headings[i])
    ]
    place = [*hinted, *(i for i in numeric if not headings[i]), *numeric, 0][0]
    column = columns[place]
    above = column.heading.text or "".join(column.outline.notes[-1:]).strip("#% ").partition(" ")[0]
    if DEPTH.fullmatch(spelling.words(above)) or spelling.names_a_label(column.heading.text):
        raise column.fault(
            0, 'is no time.\nHead the column of times "year", "date" or "age (yr BP)".'
        )
    return place


def _holds_years(column: Column) -> bool:
    if not column.is_parsed or len(values := column.values.to_numpy()) < 3:
        return False
    steps = np.diff(values)
    return bool(500 < values[0] < 3000 and steps.min() > 0 and np.ptp(steps) < 0.1 * steps.min())


def _unheaded_roles(columns: list[Column]) -> list[str]:
    """Numbers count months or days if they stay in range, and part rows that share the rest."""
    if not _counts_to(columns[0], 9999) or len(columns) < 3:
        return ["date"]
    roles, keys = ["year"], columns[0].values.to_numpy(float)
    for column, (role, most) in zip(columns[1:-1], (("month", 12), ("day", 31)), strict=False):
        known = len(pd.unique(keys))
        if role == "month" and not _counts_to(column, most):
            role, most = "day", 366
        if not _counts_to(column, most):
            break
        keys = keys * 400 + column.values.to_numpy(float)
        parts = len(pd.unique(keys)) > known
        # A table within one month has nothing but days to tell its rows apart.
        if not parts and not (role == "month" and known < len(keys)):
            break
        roles.append(role)
        if role == "day":
            break
    return roles if len(roles) > 1 else ["date"]


def _counts_to(column: Column, most: int) -> bool:
    if not column.is_parsed:
        return False
    values = column.values.to_numpy()
    return bool(((values >= 1) & (values <= most) & (values % 1 == 0)).all())


def _seconds(timed: Timed) -> np.ndarray | int:
    if "clock" in timed:
        return dates.clock(timed["clock"])
    hours = dates.whole(timed["hour"], "an hour", 0, 24) if "hour" in timed else 0
    minutes = dates.whole(timed["minute"], "a minute", 0, 59) if "minute" in timed else 0
    return hours * 3600 + minutes * 60


def _is_ordered(values: np.ndarray) -> bool:
    rising = np.mean(np.diff(values) > 0) if len(values) > 1 else 1
    return bool(abs(rising - 0.5) > 0.45)


def _is_row_count(column: Column) -> bool:
    """Whether this is the unnamed index that pandas and R write in front of a table."""
    if column.heading.text or column.place or column.values.dtype.kind != "i":
        return False
    return bool(column.values.is_unique)
