"""Fit each kernel to HadCRUT, and FEBE's shape too, for docs/validation/kernels.md.

Usage: python -m validation.kernels
"""

from functools import cache

import numpy as np
import xarray as xr

import xclimmem as xm
from xclimmem.printing import table

# Procyk et al. (2022): medians and 90% intervals, on the forcing of the RCPs and of the SSPs.
PUBLISHED = [
    [
        "Procyk et al., RCP forcing",
        "0.38 (0.33–0.44)",
        "4.7 (2.4–7.0)",
        "2.0 (1.6–2.4)",
        "1.5 (1.2–1.8)",
    ],
    ["Procyk et al., SSP forcing", "", "", "1.8 (1.5–2.2)", "1.4 (1.1–1.6)"],
]
SHARES = [0.5, 0.05, 0.95]


@cache
def hadcrut() -> xr.DataArray:
    """The version that Yuan et al. used."""
    return xm.open_data("hadcrut5_yuan2022")


@cache
def middle_forcing() -> xr.Dataset:
    """That of SSP2-4.5."""
    return xm.open_data("erf_ar6").sel(scenario="ssp245", drop=True)


def cell(values: np.ndarray, digits: int = 1) -> str:
    return "{:.{n}f} ({:.{n}f}–{:.{n}f})".format(*np.asarray(values), n=digits)


def sensitivities(fit: xr.Dataset) -> list[str]:
    return [cell(call(quantiles=SHARES)) for call in (fit.fism.ecs, fit.fism.tcr)]


def febe_shape(name: str, forcing: xr.Dataset, times: np.ndarray) -> list[str]:
    """FEBE's noise is its response to white noise, so the residuals give a shape's likelihood."""
    orders = np.arange(0.25, 0.55, 0.005)
    h, tau = xr.DataArray(orders, dims="h"), xr.DataArray(times, dims="tau")
    options = {
        "kernel": "febe",
        "prior": None,
        "period": (1880, 2020),
        "q": h,
        "memory_length": tau,
    }
    fits = hadcrut().fism.fit(forcing, **options)
    squares = (fits.residual**2).mean("time")
    weight = (squares / squares.min()) ** (-fits.sizes["time"] / 2)

    def quantiles(x: xr.DataArray) -> xr.DataArray:
        values, weights = xr.broadcast(x, weight)
        return np.quantile(
            values.values.ravel(), SHARES, method="inverted_cdf", weights=weights.values.ravel()
        )

    # Each shape's own error of the sensitivity enters as equally likely values.
    even = np.arange(0.01, 1, 0.02)
    found = [quantiles(call(quantiles=even)) for call in (fits.fism.ecs, fits.fism.tcr)]
    return [
        name,
        cell(quantiles(h), 2),
        cell(quantiles(tau), 0) if len(times) > 1 else "held",
        *map(cell, found),
    ]


def kernels() -> None:
    rows = []
    for prior, words in (("auto", "prior"), (None, "record alone")):
        for kernel in ("fism", "febe", "boxes"):
            fit = hadcrut().fism.fit(middle_forcing(), kernel=kernel, prior=prior)
            late = fit.fism.project(middle_forcing(), period=(2081, 2100))
            ends = [late.forced, late.forced_lower, late.forced_upper]
            misfit = (
                fit.fism.project(middle_forcing(), end=2020).forced - fit.warming
            ).memory.annual_mean()
            rows.append(
                [f"{kernel}, {words}", f"{misfit.std():.3f}", *sensitivities(fit), cell(ends)]
            )
    columns = ["Kernel", "Misfit of annual means", "ECS", "TCR", "SSP2-4.5 in 2081–2100"]
    table("Each kernel with its default shape, in K", columns, rows)


if __name__ == "__main__":
    weaker = middle_forcing().assign(
        anthropogenic=middle_forcing().anthropogenic - 0.4 * middle_forcing().aerosol
    )
    free, held = np.geomspace(0.5, 500, 31), np.array([4.7])
    ours = [
        febe_shape("Ours", middle_forcing(), free),
        febe_shape("Ours, τ = 4.7", middle_forcing(), held),
        febe_shape("Ours, τ = 4.7, aerosol × 0.6", weaker, held),
    ]
    table("FEBE", ["", "h", "τ in years", "ECS in K", "TCR in K"], [*PUBLISHED, *ours])
    kernels()
