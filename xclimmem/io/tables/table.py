"""Read a plain table of dates and numbers, as people save or type it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from xclimmem.core.declared import Declared
from xclimmem.core.missing import without_markers
from xclimmem.core.units.conversion import TEMPERATURES
from xclimmem.io.tables import ambiguities, headings, notes, spelling, timing, wide
from xclimmem.io.tables.assembly import assemble, labels_of
from xclimmem.io.tables.columns import Column, parse
from xclimmem.io.tables.outline import Outline, outlined
from xclimmem.io.tables.text import Text

_GENERIC = re.compile(r"value|anom(aly)?|departure")


def table(text: Text, months: bool = False) -> xr.Dataset:
    """Read a table with one variable for each column of numbers.

    Labels that tell rows of the same date apart become dimensions. A table with a column for
    each month becomes one variable, ``value``; ``months`` says that unnamed columns are such.
    """
    outline = outlined(text.content)
    ambiguities.refuse_years_across(outline)
    body = parse(outline, text.decimal)
    timed, rest = timing.time_columns(body.columns)
    ambiguities.refuse_second_times(body.columns, timed)
    label_columns = [column for column in rest if _is_label(column, len(rest))]
    measured = [column for column in rest if not _is_label(column, len(rest))]
    if unfolded := wide.unfolded(body, timed, measured, months):
        time, rows, measured = unfolded.time, unfolded.rows, []
        values = {"value": unfolded.values}
    else:
        body.refuse_short_rows()
        time = timing.time_of(timed, text, outline.notes)
        ambiguities.refuse_other_steps(timed, time)
        rows = np.arange(len(time))
        restating = {column for column in measured if timing.restates(column, time)}
        label_columns += [
            column for column in measured if column in restating and column.heading.text
        ]
        measured = [column for column in measured if column not in restating]
        values = {name: column.numbers() for name, column in _named(measured).items()}
    if not values:
        raise ValueError("no column of numbers stands beside the dates.\nKeep units in the header.")
    declared = [*notes.markers(outline.notes), *filter(None, [outline.marker])]
    units = {name: column.heading.units for name, column in _named(measured).items()}
    values = {name: _masked(declared, column, units.get(name)) for name, column in values.items()}
    labels = {name: labels_of(column).at(rows) for name, column in _named(label_columns).items()}
    result = assemble(time, labels, values, lambda row: outline.line(rows[row]))
    result = _described(result, _named(measured), outline)
    if unfolded and unfolded.long_name:
        result["value"].attrs.setdefault("long_name", unfolded.long_name)
        result["value"].attrs.setdefault("units", unfolded.units)
    return _trimmed(result) if unfolded else result


def series(text: Text, months: bool = False) -> xr.DataArray:
    """A table's first variable."""
    return next(iter(table(text, months).data_vars.values()))


def unfold_months(years_by_month: xr.DataArray) -> xr.DataArray:
    """Turn (time in years, month) into monthly steps."""
    values = years_by_month.transpose("time", "month").values.ravel()
    return xr.DataArray(values, {"time": wide.months_of(years_by_month["time"].values)}, "time")


def _is_label(column: Column, among: int) -> bool:
    if not column.is_numeric or spelling.names_a_label(column.heading.text):
        return True
    # The depths down a core are in order; those of snow are a measurement.
    if among == 1 or not timing.DEPTH.fullmatch(spelling.words(column.heading.text)):
        return False
    depths = column.numbers()
    steps = np.diff(depths[~np.isnan(depths)])
    return bool((steps > 0).all() or (steps < 0).all())


def _named(columns: list[Column]) -> dict[str, Column]:
    return dict(zip(headings.names([column.heading for column in columns]), columns, strict=True))


def _masked(declared: Sequence[float], values: np.ndarray, units: str | None) -> np.ndarray:
    if declared:
        values = np.where(np.isin(values, declared), np.nan, values)
    return without_markers(values, Declared.of(xr.DataArray(attrs={"units": units})))


def _trimmed(data: xr.Dataset) -> xr.Dataset:
    """Drop the steps that only fill the first and the last row."""
    values = data["value"].values
    recorded = np.flatnonzero(~np.isnan(values).reshape(-1, values.shape[-1]).all(axis=0))
    if not recorded.size:
        raise ValueError("every value is missing.")
    return data.isel(time=slice(recorded[0], recorded[-1] + 1))


def _described(data: xr.Dataset, columns: dict[str, Column], outline: Outline) -> xr.Dataset:
    """Add what the headings and the notes say, and turn fractions of a degree into degrees."""
    legends = notes.legends(outline.notes, [heading.text for heading in outline.headings])
    general = [line for line in outline.notes if not notes.legends([line], [*legends])]
    # A heading is no note on the whole table, though it stands among them.
    general = [line for line in general if not _is_heading_line(line, outline)]
    titled = next(filter(notes.parts_of_a_degree, general), "")
    anomalies = any(re.search(r"(?i)anomal|\bindex\b|base period", line) for line in general)
    stated, alone = notes.units(general), len(data) == 1
    for name, variable in data.data_vars.variables.items():
        heading = columns[str(name)].heading if name in columns else headings.Heading()
        legend, own = legends.get(heading.text, ""), f"{heading.text} ({heading.row_units})"
        units = heading.units or notes.scale(heading.text)
        said = own if notes.parts_of_a_degree(own) else ""
        if not (said or units or legend) and not (np.nan_to_num(variable.values) % 1).any():
            said = titled
        if parts := notes.parts_of_a_degree(said):
            variable.values /= parts
            units = notes.scale(said) or "degC"
            if units == "degC" and (anomalies or heading.units.endswith("K")):
                units = "K"
        elif parts := notes.parts_of_a_degree(legend):
            units = units or f"{1 / parts} {notes.scale(legend) or 'degC'}"
        elif (
            alone
            or _GENERIC.fullmatch(str(name))
            or (stated in TEMPERATURES and notes.is_thermal(heading.text))
        ):
            units = units or stated
        attrs: dict[str, Any] = {"long_name": legend or heading.title, "units": units}
        if alone and name == "value" and not legend:
            attrs["long_name"] = notes.title_of_temperature(general) or heading.title
        if units in TEMPERATURES and anomalies and (alone or said or "anom" in str(name)):
            attrs["baseline"] = list(notes.baseline(general) or ())
        variable.attrs = {key: value for key, value in attrs.items() if value}
    return data


def _is_heading_line(line: str, outline: Outline) -> bool:
    """Whether this is the line of headings, or of their units."""
    parts = ([h.text for h in outline.headings], [h.row_units for h in outline.headings])
    return any(any(texts) and all(text in line for text in texts) for texts in parts)
