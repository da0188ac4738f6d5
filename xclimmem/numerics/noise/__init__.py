"""Processes of noise: their fits, draws and forecasts."""

from xclimmem.numerics import modules_on_use

__getattr__ = modules_on_use(__name__)
