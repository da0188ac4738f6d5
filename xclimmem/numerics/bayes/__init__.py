"""Regression of a record on its forced response, with and without a prior."""

from xclimmem.numerics import modules_on_use

__getattr__ = modules_on_use(__name__)
