"""Compare the two sifters on series whose tones and trend are known, and print Markdown."""

import numpy as np
import xarray as xr

import xclimmem  # noqa: F401
from xclimmem.printing import table

STEP = np.arange(1200)
ENGINES = {
    "Default": {},
    '`engine="pyemd", FIXE=10`': {"engine": "pyemd", "FIXE": 10},
    '`engine="pyemd"`': {"engine": "pyemd"},
}


def series(values: np.ndarray) -> xr.DataArray:
    return xr.DataArray(values, {"time": STEP}, ("run", "time"))


def typical_error(found: xr.DataArray, truth: np.ndarray, steps: slice = slice(None)) -> str:
    errors = (found.values - truth)[:, steps]
    return f"{np.median(np.sqrt(np.mean(errors**2, axis=1))):.3f}"


if __name__ == "__main__":
    rng, inner, rows = np.random.default_rng(0), slice(200, -200), []
    fast, slow = (np.sin(2 * np.pi * (STEP / p + rng.random((20, 1)))) for p in (9.3, 61))
    warming = 1.2 * (STEP / len(STEP)) ** 2
    noisy = series(warming + 0.15 * rng.standard_normal((20, len(STEP))))
    for name, options in ENGINES.items():
        modes = series(fast + slow + warming).memory.emd(**options).modes
        ensembles = noisy.memory.eemd, noisy.memory.ceemdan
        trends = [call(trials=20, modes=False, **options).trend for call in ensembles]
        tones = [typical_error(modes.sel(imf=n), t, inner) for n, t in ((1, fast), (2, slow))]
        rows.append([name, *tones, *(typical_error(trend, warming) for trend in trends)])
    columns = ["Sifter", "Fast tone", "Slow tone", "Trend by EEMD", "Trend by CEEMDAN"]
    table("Median RMS error of 20 series", columns, rows)
