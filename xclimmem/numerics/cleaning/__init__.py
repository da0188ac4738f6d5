"""Markers, faults and the seasonal cycle."""

from typing import TYPE_CHECKING

from xclimmem.numerics import modules_on_use

if TYPE_CHECKING:
    from xclimmem.numerics.cleaning import screening, seasonal
else:
    __getattr__ = modules_on_use(__name__)
