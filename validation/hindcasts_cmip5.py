"""Score the shipped prior on CMIP5, from which nothing was learned or chosen.

Usage: python -m validation.hindcasts_cmip5 FOLDER

The folder holds the RCPs' forcing of Meinshausen et al. (2011), as RCP45_MIDYEAR_RADFORCING.csv and
so on. The package fair 1.6.4 has them in fair/RCPs/data.
"""

import sys
from pathlib import Path

import pandas as pd
import xarray as xr

from validation.hindcasts_folds import TEST, as_runs, opened, score, summary
from xclimmem.printing import table

FILES = {"rcp45": "RCP45", "rcp60": "RCP6", "rcp85": "RCP85"}
PARTS = {
    "anthropogenic": ["TOTAL_ANTHRO_RF"],
    "natural": ["VOLCANIC_ANNUAL_RF", "SOLAR_RF"],
    "aerosol": ["TOTAER_DIR_RF", "CLOUD_TOT_RF"],
}


def forcing_of(path: Path) -> xr.Dataset:
    columns = pd.read_csv(path, skiprows=58, index_col=0).rename_axis("time")
    return xr.Dataset({part: columns[names].sum(axis=1) for part, names in PARTS.items()})


if __name__ == "__main__":
    each = [forcing_of(Path(sys.argv[1]) / f"{n}_MIDYEAR_RADFORCING.csv") for n in FILES.values()]
    forcing = xr.concat(each, xr.Variable("scenario", list(FILES)))
    x = as_runs(opened("cmip5_global_annual"), start=1861)
    shown, rows = ["no_record", "trend", "record_alone"], []
    for end in (2014, 2024):
        result = x.fism.hindcast(forcing, train=(1850, end), test=TEST)
        rows.append([str(end), *summary(result), *map(score, result.error.sel(predictor=shown).T)])
    title = f"CMIP5: {x.sizes['run']} runs of {len({*x.model.values})} models"
    table(title, ["Trained to", "Bias / RMSE", "Held, width", *shown], rows)
