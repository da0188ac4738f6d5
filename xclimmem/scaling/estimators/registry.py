"""The table of the estimators of α. Each takes a series and returns the same variables."""

from collections.abc import Callable
from functools import partial

import xarray as xr

from xclimmem.scaling.estimators.dfa import dfa
from xclimmem.scaling.estimators.haar import haar
from xclimmem.scaling.estimators.whittle import whittle

ESTIMATORS: dict[str, Callable[..., xr.Dataset]] = {
    "DFA": dfa,
    "Weighted DFA": partial(dfa, weighted=True),
    "Whittle": whittle,
    "Haar": haar,
}
