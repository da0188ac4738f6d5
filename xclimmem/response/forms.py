"""Read a model's response from its variables, in the form that its fitting gave it."""

import numpy as np
import xarray as xr

from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.reading import COMPONENT
from xclimmem.response.era import Era
from xclimmem.response.model import basis_of, by_component, component_names, has_prior, kind_of
from xclimmem.response.posterior import Coefficients, FromTerms
from xclimmem.response.prior.priors import OTHER_TERM, TERM
from xclimmem.response.record.lines import OTHER_COMPONENT, Q_END, FromLine, Line

CORE = (COMPONENT, OTHER_COMPONENT, Q_END, TERM, OTHER_TERM)


def form_of(
    model: xr.Dataset, grid: TimeAxis
) -> tuple[FromTerms | FromLine, Coefficients[xr.DataArray] | Line[xr.DataArray]]:
    """What builds the model's posterior on a grid, and the variables that it takes."""
    kind, names = kind_of(model), component_names(model)
    shape = tuple(model[name] for name in kind.parameters)
    if has_prior(model):
        basis = basis_of(model, names or ["forcing"], Era.of(model))
        return FromTerms(basis, grid), Coefficients(shape, model.coefficient, model.covariance)
    slope = by_component(model.sensitivity)
    n = slope.sizes[COMPONENT]
    correlation = xr.DataArray(np.eye(n), dims=(COMPONENT, OTHER_COMPONENT))
    if n > 1 and "sensitivity_correlation" in model:
        correlation = model.sensitivity_correlation.sel({OTHER_COMPONENT: names or slice(None)})
    # A model made from published numbers, by `response_model`, has no errors.
    exact = xr.DataArray(np.zeros((n, 2)), dims=(COMPONENT, Q_END))
    error = by_component(model.get("sensitivity_error", exact.isel({Q_END: 0})))
    change = by_component(model.get("sensitivity_change", exact))
    q_error = model.get("q_error", xr.DataArray(0.0))
    return FromLine(kind, grid), Line(
        shape, slope, model.offset, error, correlation, change, q_error
    )
