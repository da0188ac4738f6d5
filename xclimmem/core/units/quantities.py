"""Take pint quantities, in the data and in every argument."""

import functools
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import xarray as xr

from xclimmem.core.units.conversion import DIFFERENCE, cf_units, degree_of

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def taking_quantities(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Hand ``function`` plain values. Its first argument is the data."""

    @functools.wraps(function)
    def call(*args: Any, **options: Any) -> Result:
        if "pint" in sys.modules:  # else there can be no quantity
            data = _plain(args[0], None) if args else None
            args = (data, *(_plain(value, data) for value in args[1:])) if args else ()
            options = {name: _plain(value, data) for name, value in options.items()}
        return function(*args, **options)

    return call


def _plain(value: Any, data: Any) -> Any:
    if _is_quantity(value):
        return _number(value, data)
    if isinstance(value, xr.DataTree):
        return value.map_over_datasets(lambda node: _plain(node.copy(), data))
    if isinstance(value, xr.DataArray | xr.Dataset):
        return _with_units_as_attributes(value)
    if type(value) in (list, tuple):
        return type(value)(_plain(item, data) for item in value)
    if type(value) is dict:
        return {key: _plain(item, data) for key, item in value.items()}
    return value


def _is_quantity(value: object) -> bool:
    from pint.facets.plain import PlainQuantity  # the base of every registry's own class

    return isinstance(value, PlainQuantity)


def _holds_quantity(variable: xr.Variable) -> bool:
    # Its public `data` would read a lazily opened file.
    return _is_quantity(variable._data)


def _with_units_as_attributes(x: xr.DataArray | xr.Dataset) -> xr.DataArray | xr.Dataset:
    if coords := {n: _stripped(v) for n, v in x.coords.variables.items() if _holds_quantity(v)}:
        x = x.drop_vars(coords).assign_coords(coords)
    if isinstance(x, xr.Dataset):
        held = {n: _stripped(v) for n, v in x.data_vars.variables.items() if _holds_quantity(v)}
        return x.assign(held) if held else x
    if not _holds_quantity(x.variable):
        return x
    plain = _stripped(x.variable)
    return x.copy(deep=False, data=plain.data).assign_attrs(plain.attrs)


def _stripped(variable: xr.Variable) -> xr.Variable:
    quantity = variable.data
    powers = (name if power == 1 else f"{name}{power:g}" for name, power in quantity.unit_items())
    units = " ".join(powers) or "1"
    attrs = variable.attrs | {"units": cf_units(units.replace("delta_", ""))}
    if units.startswith("delta_"):
        attrs |= DIFFERENCE
    return xr.Variable(variable.dims, quantity.magnitude, attrs, variable.encoding)


def _number(quantity: Any, data: Any) -> Any:
    """A bare temperature is a level of warming, and so a difference in the data's own degrees."""
    if quantity.dimensionless:
        return quantity.m_as("") if quantity.ndim else float(quantity.m_as(""))
    arrays = data.data_vars.values() if isinstance(data, xr.Dataset) else [data]
    degrees = (degree_of(x) for x in arrays if isinstance(x, xr.DataArray))
    if not quantity.check("[temperature]") or not (degree := next(filter(None, degrees), None)):
        raise ValueError(
            f"this argument takes a plain number, not a quantity in {quantity.units}.\n"
            'Convert it to the units that the call states, as in quantity.m_as("year").'
        )
    number = (quantity - type(quantity)(0, quantity.units)).m_as("K") / degree
    return number if quantity.ndim else float(number)
