"""Test each step of the noise method against a known answer, and print the tables as Markdown."""

import numpy as np
import xarray as xr
from scipy.optimize import brentq
from scipy.signal import detrend
from scipy.stats import norm

import xclimmem as xm
from xclimmem.numerics.noise.running_trends import slopes
from xclimmem.papers import brown2015
from xclimmem.printing import table

LENGTHS = (10, 30, 50)
SPREADS = ["Standard deviation", *(f"{n}-year trends" for n in LENGTHS)]
MODELS = {
    "Defaults": {},
    "`conserve_variance=False`": {"conserve_variance": False},
    '`method="yule_walker"`': {"method": "yule_walker"},
    '`preset="brown2015"`': {"preset": "brown2015"},
    "`order=1`": {"order": 1},
    "`order=7`": {"order": 7},
    '`order="bic"`': {"order": "bic"},
    '`kind="ar1"`': {"kind": "ar1"},
    '`kind="fism"`': {"kind": "fism"},
}


def spreads(values: np.ndarray) -> np.ndarray:
    """The standard deviation of values with time first, and that of their trends."""
    return np.array([values.std(), *(trends.std() for trends in slopes(values, LENGTHS))])


def control_runs() -> xr.DataArray:
    """The longest unbroken stretch of each sound run, from year 1, less its linear drift."""
    runs = xm.open_data("cmip5_control")
    runs = runs.sel(model=runs.sound)
    stretches = np.full(runs.shape, np.nan)
    for row, run in zip(stretches, runs.values, strict=True):
        longest = max(
            np.ma.clump_unmasked(np.ma.masked_invalid(run)), key=lambda s: s.stop - s.start
        )
        row[: longest.stop - longest.start] = detrend(run[longest])
    return runs.copy(data=stretches)


def simulated_controls(runs: xr.DataArray) -> None:
    own, rows = np.array([spreads(run.dropna("time").values) for run in runs]), []
    for name, options in MODELS.items():
        noise = runs.memory.fit_noise(**options).memory.simulate(n_samples=200, n_years=300)
        ratios = np.array([spreads(drawn.T) for drawn in noise.values]) / own
        rows.append([name, *(f"{r.mean():.2f} ({r.min():.2f}–{r.max():.2f})" for r in ratios.T)])
    title = f"Simulated over true spread: mean (range) of {len(runs)} control runs"
    table(title, ["Noise model", *SPREADS], rows)


def regression(runs: xr.DataArray) -> None:
    inputs = brown2015.load()
    past = inputs.past_forcing.isel(volcanic_estimate=0, solar_estimate=0, land_use_estimate=0)
    other = inputs.past_forcing.isel(volcanic_estimate=1, solar_estimate=-1, land_use_estimate=1)
    signal = 0.1 * past.volcanic + 0.5 * (past.solar + past.land_use + past.greenhouse)
    signal = signal.reset_coords(drop=True)
    recent = inputs.instrumental_forcing[list(brown2015.COMPONENTS)].sel(time=slice(1900, None))
    mean = inputs.forced.sel(scenario="RCP8.5", time=recent.time, drop=True)
    cases = {
        "Linear in the past forcings, 851 years": (signal, past),
        "The same, regressed on other estimates of them": (signal, other),
        "The CMIP5 mean, regressed on GISS's forcings, 112 years": (mean, recent),
    }
    rows = []
    for name, (forced, forcing) in cases.items():
        truth = runs[:, : forced.size].dropna("model").assign_coords(time=forced.time)
        found = (truth + forced).memory.unforced(forcing).unforced
        scores = xr.corr(found, truth, "time"), found.std("time") / truth.std("time")
        rows.append([name, str(len(truth)), *(f"{np.median(score):.2f}" for score in scores)])
    columns = ["Forced signal", "Runs", "Correlation", "Ratio of standard deviations"]
    table("A control run recovered from beneath a forced signal: medians", columns, rows)


def hemispheres() -> None:
    control, rows = xm.open_data("cmip6_control"), []
    for side in ("north", "south"):
        ratios = control[side].memory.hemispheric_scaling(control.globe)
        found = []
        for model, ratio in zip(control.model.values, ratios.values, strict=True):
            run = control.sel(model=model).dropna("time")
            globe, scaled = detrend(run.globe), ratio * detrend(run[side])
            trends = (spreads(scaled) / spreads(globe))[1:]
            found.append([ratio, np.corrcoef(scaled, globe)[0, 1], *trends])
        cells = (f"{v.mean():.2f} ({v.min():.2f}–{v.max():.2f})" for v in np.transpose(found))
        rows.append([side.capitalize(), *cells])
    columns = ["Hemisphere", "Ratio", "Correlation", *SPREADS[1:]]
    table("The scaled hemisphere against the globe", columns, rows)


def white_noise(n_samples: int, n_years: int) -> xr.DataArray:
    values = 0.15 * np.random.default_rng(0).standard_normal((n_samples, n_years))
    return xr.DataArray(values, {"time": np.arange(n_years)}, ("sample", "time"))


def closed_forms() -> None:
    def error(length: float) -> float:
        return 1.5 * np.sqrt(12 / (length * (length + 1) * (length + 2)))

    noise = white_noise(100_000, 40)
    line = 0.01 * noise.time
    lower = noise.memory.trend_distribution(line, lengths=11, confidence=0.95).lower
    timescale = noise.memory.cancellation_timescale(line, probabilities=0.025)
    chance = noise.memory.hiatus_probability(line, period=(0, 11), lengths=11)
    z = norm.isf(0.025)
    rows = [
        ("2.5% point of 11-year trends (K per decade)", 0.1 - z * error(11), lower),
        (
            "2.5% cancellation timescale (years)",
            brentq(lambda n: 0.1 - z * error(n), 1, 39),
            timescale,
        ),
        ("Chance that one 11-year trend is negative", norm.cdf(-0.1 / error(11)), chance),
    ]
    table(
        "White noise of 0.15 K on 0.1 K per decade",
        ["Quantity", "Closed form", "100,000 samples"],
        [(name, f"{exact:.3f}", f"{found.item():.3f}") for name, exact, found in rows],
    )


if __name__ == "__main__":
    runs = control_runs()
    simulated_controls(runs)
    regression(runs)
    hemispheres()
    closed_forms()
