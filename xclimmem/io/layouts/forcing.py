"""The text layouts in which radiative forcing is published, under one set of names."""

import re

import numpy as np
import pandas as pd
import xarray as xr

from xclimmem.core.missing import without_markers
from xclimmem.core.units.conversion import cf_units
from xclimmem.io.tables import cells
from xclimmem.io.tables.columns import parse
from xclimmem.io.tables.headings import Heading, identifier
from xclimmem.io.tables.lines import Lines
from xclimmem.io.tables.outline import Outline
from xclimmem.io.tables.table import table
from xclimmem.io.tables.text import Text

_LONG_NAMES = {
    "total": "total",
    "anthropogenic": "anthropogenic",
    "natural": "natural",
    "co2": "carbon dioxide",
    "ch4": "methane",
    "n2o": "nitrous oxide",
    "other_wmghg": "halogenated gases",
    "nonco2_wmghg": "well-mixed greenhouse gases but carbon dioxide",
    "wmghg": "well-mixed greenhouse gases",
    "o3": "ozone",
    "h2o_stratospheric": "stratospheric water vapour",
    "bc_on_snow": "black carbon on snow",
    "minor": "contrails, land use, black carbon on snow and stratospheric water vapour",
}
_IGCC = {"anthro": "anthropogenic", "halogen": "other_wmghg", "nonco2wmghg": "nonco2_wmghg"}
_AR5 = {
    "other_wmghg": "nonco2_wmghg",
    "o3_t": "o3_tropospheric",
    "o3_s": "o3_stratospheric",
    "rfari": "aerosol_radiation_interactions",
    "total_aerosol_erf": "aerosol",
    "erf_luc": "land_use",
    "vapour": "h2o_stratospheric",
    "bc_snow": "bc_on_snow",
    "anthro_total": "anthropogenic",
}
_GISS = {
    "wmghgs": "wmghg",
    "strh2o": "h2o_stratospheric",
    "reflaer": "reflective_aerosol",
    "aie": "aerosol_cloud_interactions",
    "bc": "black_carbon",
    "snowalb": "bc_on_snow",
    "straer": "volcanic",
    "landuse": "land_use",
}
_SSP_DATABASE = {
    "radiative_forcing": "total",
    "radiative_forcing_aerosols": "aerosol",
    "radiative_forcing_methane": "ch4",
    "radiative_forcing_co2": "co2",
    "radiative_forcing_f_gases": "f_gases",
    "radiative_forcing_kyoto_gases": "kyoto_gases",
    "radiative_forcing_nitrous_oxide": "n2o",
}
_IAMC = {
    "effective_radiative_forcing": "total",
    "aerosols": "aerosol",
    "aerosols_cloud_interactions": "aerosol_cloud_interactions",
    "aerosols_radiation_interactions": "aerosol_radiation_interactions",
    "stratospheric_ozone": "o3_stratospheric",
    "tropospheric_ozone": "o3_tropospheric",
    "stratospheric_h2o": "h2o_stratospheric",
    "ch4_oxidation_stratospheric_h2o": "h2o_stratospheric",
    "contrails_and_contrail_induced_cirrus": "contrails",
    "other_wmghgs": "other_wmghg",
    "albedo_change": "land_use",
}


def forcing_attributes(name: str) -> dict[str, str]:
    what = _LONG_NAMES.get(name, name.replace("_", " "))
    return {"long_name": f"radiative forcing: {what}", "units": "W m-2"}


def ar6(text: Text) -> xr.Dataset:
    """Effective radiative forcing from chapter 7 of IPCC AR6."""
    data = table(text).rename(total_anthropogenic="anthropogenic", total_natural="natural")
    if "chapter2_other_anthro" in data:
        data = data.rename(chapter2_other_anthro="minor")
    return _described(data)


def igcc(text: Text) -> xr.Dataset:
    """Effective radiative forcing from the Indicators of Global Climate Change."""
    return _described(table(text).rename(_IGCC))


def ar5(text: Text) -> xr.Dataset:
    """AR5's forcing as extended to 2017, a row a year and then a row a month.

    Of the monthly rows, July's stands for its year, as in KNMI's files of the same data.
    """
    data = table(text).rename(_AR5)
    fraction = data["time"] % 1
    data = data.isel(time=(fraction == 0) | (np.floor(fraction * 12) == 6))
    data = data.assign_coords(time=data["time"].values.astype(int))
    return _described(data.assign(natural=data["solar"] + data["volcanic"]))


def giss(text: Text) -> xr.Dataset:
    """The GISS effective forcings of Hansen et al. (2011), with their sums."""
    data = table(text).rename(_GISS)
    total = data.to_dataarray().sum("variable", skipna=False)
    natural = data["solar"] + data["volcanic"]
    return _described(data.assign(anthropogenic=total - natural, natural=natural, total=total))


def ssp_database(text: Text) -> xr.Dataset:
    """The forcing in Our World in Data's copy of the SSP database, which states no units."""
    return _described(table(text)[list(_SSP_DATABASE)].rename(_SSP_DATABASE))


def iamc(text: Text) -> xr.Dataset:
    """An IAMC scenario file: a row for each series and a column for each year.

    ``model`` and ``region`` become dimensions only where ``scenario`` does not tell the rows of
    a variable apart.
    """
    labels, values = _iamc_rows(text)
    dims = ["scenario"]
    for dim in ("model", "region"):
        if (
            labels.duplicated(["variable", *dims, dim]).sum()
            < labels.duplicated(["variable", *dims]).sum()
        ):
            dims.append(dim)
    if (repeated := labels.duplicated(["variable", *dims])).any():
        row = ", ".join(labels.loc[repeated, [*dims, "variable"]].iloc[0])
        raise ValueError(f"{row} has several rows.\nKeep one of them.")
    names = _iamc_names(list(labels["variable"].unique()))
    variables = {}
    for variable, rows in labels.groupby("variable", sort=False):
        if rows["unit"].nunique() > 1:
            raise ValueError(f"{variable} comes in several units.\nConvert it to one of them.")
        wide = values.loc[rows.index].set_index([rows[dim] for dim in dims])
        attrs = {"long_name": variable, "units": cf_units(rows["unit"].iloc[0])}
        variables[names[variable]] = xr.DataArray.from_series(wide.stack()).assign_attrs(attrs)
    data = xr.merge(
        [v.rename(n) for n, v in variables.items()], join="outer", compat="no_conflicts"
    )
    data.attrs = {}
    return (
        data.assign_coords({dim: data[dim].values.astype(str) for dim in dims})
        .sortby("time")
        .transpose(..., "time")
    )


def _iamc_rows(text: Text) -> tuple[pd.DataFrame, pd.DataFrame]:
    needed = ["model", "scenario", "region", "variable", "unit"]
    lines = Lines(text.content)
    headers = (
        (place, delimiter)
        for place in range(len(lines))
        for delimiter in ",;\t"
        if set(needed) <= set(cells.split(lines[place].lower(), delimiter))
    )
    start, delimiter = next(headers, (-1, ""))
    if start < 0:
        raise ValueError(f"no row holds the headings {', '.join(needed)}.")
    headings = cells.split(lines[start].lower(), delimiter)
    rows = [place for place in range(start + 1, len(lines)) if re.search(r"\w", lines[place])]
    years = {h: int(h.lstrip("x")) for h in headings if re.fullmatch(r"x?\d{4}", h)}
    if not years or not rows:
        raise ValueError("it has no columns headed by years, or no rows below them.")
    if odd := [heading for heading in headings if heading.isdigit() and heading not in years]:
        raise ValueError(f"the heading {odd[0]} is not a year.\nCorrect it.")
    outline = Outline(lines, np.array(rows), delimiter, [*map(Heading, headings)])
    columns = {column.heading.text: column for column in parse(outline, text.decimal).columns}
    values = without_markers(np.stack([columns[heading].numbers() for heading in years], axis=1))
    labels = pd.DataFrame(
        {name: [cell.strip() for cell in columns[name].text()] for name in needed}
    )
    return labels, pd.DataFrame(values, columns=pd.Index(years.values(), name="time"))


def _iamc_names(variables: list[str]) -> dict[str, str]:
    """Give effective radiative forcing AR6's short names, where they are unique."""
    leaves = {
        variable: _IAMC.get(leaf := identifier(variable.rpartition("|")[2]), leaf)
        for variable in variables
        if variable.startswith("Effective Radiative Forcing")
    }
    short = {v: leaf for v, leaf in leaves.items() if list(leaves.values()).count(leaf) == 1}
    return {variable: short.get(variable, identifier(variable)) for variable in variables}


def _described(data: xr.Dataset) -> xr.Dataset:
    for name in data.data_vars:
        data.variables[name].attrs = forcing_attributes(str(name))
    return data
