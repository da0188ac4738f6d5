"""The tables of docs/validation/hindcasts.md that rest on HadCRUT, with the shipped prior."""

from functools import cache

import xarray as xr

from validation.hindcasts_folds import SCENARIOS, ssp_forcing, warming
from validation.learn_prior import KERNELS, opened
from xclimmem.core.time.axis import select_years
from xclimmem.printing import table

LATE = (2081, 2100)
# IPCC AR6 WG1: 1995-2014 above 1850-1900, and the very likely ranges of TCR and ECS.
_RECENT, _ASSESSED = 0.85, {"TCR": (1.2, 1.8, 2.4), "ECS": (2.0, 3.0, 5.0)}


@cache
def middle_forcing() -> xr.Dataset:
    """That of SSP2-4.5."""
    return ssp_forcing().sel(scenario="ssp245", drop=True)


def ranged(lower: float, middle: float, upper: float) -> str:
    return f"{middle:.2f} ({lower:.2f}{' to ' if lower < 0 else '–'}{upper:.2f})"


def projected(
    fit: xr.Dataset, forcing: xr.Dataset | None = None, period: tuple[int, int] = LATE
) -> str:
    result = fit.fism.project(middle_forcing() if forcing is None else forcing, period=period)
    return ranged(result.forced_lower, result.forced, result.forced_upper)


def observed() -> None:
    record, ends = opened("hadcrut5"), [0.05, 0.5, 0.95]
    fits = [record.fism.fit(middle_forcing(), kernel=kernel) for kernel in KERNELS]
    fits.append(record.fism.fit(middle_forcing(), prior=None))
    assessed = opened("ar6_assessed_warming").sel(time=LATE[0]) + _RECENT
    rows = [
        [
            name,
            *(projected(fit, ssp_forcing().sel(scenario=name)) for fit in fits),
            ranged(*assessed.sel(scenario=name)),
        ]
        for name in ("ssp119", *SCENARIOS)
    ]
    for name, theirs in _ASSESSED.items():
        ours = (getattr(fit.fism, name.lower())(quantiles=ends) for fit in fits)
        rows.append([name, *(ranged(*values) for values in ours), ranged(*theirs)])
    misfits = (fit.fism.project(middle_forcing()).forced - fit.warming for fit in fits)
    misfits = (f"{select_years(misfit, (1940, 2000)).mean():+.2f}" for misfit in misfits)
    rows.append(["Misfit in 1940–2000", *misfits, ""])
    table("From HadCRUT5, in K", ["", *KERNELS, "The record alone", "AR6"], rows)

    rows = []
    for last, test in (
        (1970, (2014, 2023)),
        (1990, (1991, 2005)),
        (1990, (2014, 2023)),
        (2005, (2014, 2023)),
    ):
        result = record.fism.hindcast(middle_forcing(), train=(1850, last), test=test)
        numbers = [f"{value:.2f}" for value in (result.true, *result.predicted)]
        numbers[1] = ranged(result.lower, result.predicted[0], result.upper)
        rows.append([str(last), f"{test[0]}–{test[1]}", *numbers])
    table("Its own past", ["Trained to", "Test", "True", *result.predictor.values], rows)


def odd_records() -> None:
    record, recent = opened("hadcrut5"), (2004, 2023)
    cases = {
        "The whole record": record,
        "Its whole years, as annual means": record.memory.annual_mean(),
        **{
            f"{a}–{b}": select_years(record, (a, b))
            for a, b in ((1850, 1970), (1940, 1975), (1979, 2023))
        },
        "Three times the record": record.copy(data=3 * record.values),
        "The record upside down": record.copy(data=-record.values),
    }
    rows = []
    for name, x in cases.items():
        fit, true = x.fism.fit(middle_forcing()), warming(x if x.size > 1800 else record, recent)
        now = fit.fism.project(middle_forcing(), period=recent).forced
        alone = (
            x.fism.fit(middle_forcing(), prior=None)
            .fism.project(middle_forcing(), period=LATE)
            .forced
        )
        rows.append(
            [
                name,
                f"{now:.2f} ({true:.2f})",
                projected(fit),
                f"{fit.narrowing:.0%}",
                f"{alone:.2f}",
            ]
        )
    columns = ["Fitted to", "2004–2023 (true)", "2081–2100", "Narrowing", "The record alone"]
    table("Short and unlikely records, under ssp245", columns, rows)
