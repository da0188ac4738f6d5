"""Fluctuation functions, spectra and trends."""

from xclimmem.numerics import modules_on_use

__getattr__ = modules_on_use(__name__)
