"""Separate unforced variability from the response to known forcings."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import describe, difference, settings
from xclimmem.core.series import Batch, Deseasonalize, along_time
from xclimmem.core.status import Flag, flag_where
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.units.conversion import FORCING, cf_units
from xclimmem.forcing.reading import COMPONENT, regressors
from xclimmem.modes.emd import require_steps
from xclimmem.numerics.sharing import unbroadcast

# Ratios of the least to the greatest singular value of the standardised forcings.
_COLLINEAR, _REDUNDANT = 1 / 30, 1e-6


def unforced(
    x: xr.DataArray,
    forcing: xr.DataArray | xr.Dataset,
    *,
    components: Sequence[str] | None = None,
    deseasonalize: Deseasonalize = True,
    dim: str = "time",
) -> xr.Dataset:
    """Regress each series on its forcings; what is left is unforced (Brown et al. 2015).

    Fits ``x(t) = intercept + sum_k coefficient_k F_k(t) + unforced(t)`` by least squares.

    Parameters
    ----------
    forcing
        One forcing, or a Dataset of them. Dimensions that ``x`` lacks are broadcast, so that
        alternative estimates give one fit for each combination. It must cover the years of ``x``.
    components
        The Dataset's variables to use. By default ``anthropogenic`` and ``natural`` if it has
        both, else all that vary in time.
    deseasonalize
        As in `anomalies`. The seasonal cycle counts as forced.

    Returns
    -------
    Dataset
        ``forced`` and ``unforced`` (…, time), which sum to ``x``; ``coefficient`` (…, component);
        ``intercept``; ``status``, whose ``collinear`` flag says that the coefficients cannot be
        told apart, though ``forced`` and ``unforced`` stand. Other methods, such as `fit_noise`,
        take this Dataset to mean ``unforced``.

    Examples
    --------
    >>> values = np.random.default_rng(0).normal(0, 0.1, 400)
    >>> x = xr.DataArray(values, {"time": np.arange(1600, 2000)})
    >>> forcing = 0.01 * (x.time - 1600)
    >>> round((x + 0.5 * forcing).memory.unforced(forcing).coefficient.item(), 1)
    0.5
    """
    axis = TimeAxis.of(x, dim)
    stacked = regressors(forcing, components, x, axis)
    require_steps(axis, stacked.sizes[COMPONENT] + 2, "a regression on these forcings")
    level = {key: x.attrs[key] for key in ("units", "units_metadata", "baseline") if key in x.attrs}
    slope = difference("response to a unit of forcing", like=x, per="m2 W-1")
    if cf_units(stacked.attrs.get("units")) != FORCING:
        slope = describe(slope["long_name"], None)
    result = along_time(
        _regress,
        x,
        stacked,
        axis.align(x, "the data"),
        axis=axis,
        core=(COMPONENT,),
        outputs={
            "forced": Output({"long_name": "forced part"} | level, (dim,)),
            "unforced": Output(difference("unforced variability", like=x), (dim,)),
            "coefficient": Output(slope, (COMPONENT,)),
            "intercept": Output({"long_name": "level at zero forcing"} | level),
        },
        deseasonalize=deseasonalize,
    )
    return result.assign_attrs(
        settings(cite=["brown2015"], deseasonalize=deseasonalize), variable_id="unforced"
    )


def _regress(batch: Batch, forcings: np.ndarray, raw: np.ndarray) -> dict[str, np.ndarray]:
    forcings = unbroadcast(forcings)
    usable = np.isfinite(batch.values) & np.isfinite(forcings).all(axis=1)
    count = usable.sum(axis=1)
    batch.reject(count < forcings.shape[1] + 2, Flag.TOO_SHORT)
    # Series with the same years share one design.
    seen = (usable[:1] if (usable == usable[0]).all() else usable)[:, None]
    centred = np.where(seen, forcings, 0.0)
    means = centred.sum(axis=2) / seen.sum(axis=2).clip(1)
    np.subtract(centred, means[..., None], out=centred, where=seen)
    inverse, collinear = _pseudoinverse(centred, abs(means) * np.sqrt(seen.sum(axis=2)))
    level = batch.values.sum(axis=1, where=usable) / count
    residual = np.where(usable, batch.values - level[:, None], 0)
    coefficient = (inverse @ (centred @ residual[..., None]))[..., 0]
    residual -= (coefficient[:, None] @ centred)[:, 0]
    residual[~usable] = coefficient[~batch.usable] = np.nan
    status = flag_where(count < batch.n_valid, Flag.GAPS) | flag_where(collinear, Flag.COLLINEAR)
    return {
        "forced": raw - residual,
        "unforced": residual,
        "coefficient": coefficient,
        "intercept": level - (coefficient * means).sum(axis=1),
        "status": status * batch.usable,
    }


def _pseudoinverse(centred: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pseudoinverse of the forcings' Gram matrix, and whether the forcings are collinear."""
    gram = centred @ centred.transpose(0, 2, 1)
    size = np.sqrt(gram.diagonal(0, 1, 2))
    scale = np.where(size > 1e-13 * levels, 1 / size, 0)  # a constant forcing explains nothing
    scale = scale[:, :, None] * scale[:, None]
    eigenvalues = np.linalg.eigvalsh(gram * scale)
    inverse = np.linalg.pinv(gram * scale, _REDUNDANT**2, hermitian=True) * scale
    return inverse, eigenvalues[:, 0] <= _COLLINEAR**2 * eigenvalues[:, -1]
