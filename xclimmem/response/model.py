"""A response model: a Dataset that says how a series answers to forcing."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core import formats
from xclimmem.core.labels import as_labelled, match
from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.metadata import change, describe, difference, settings
from xclimmem.core.options import option
from xclimmem.core.status import STATUS, Flag, flag_where
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.units.parsing import size_in
from xclimmem.core.units.quantities import taking_quantities
from xclimmem.forcing.reading import COMPONENT
from xclimmem.response.annual import first_months
from xclimmem.response.era import INSTRUMENTAL, Era
from xclimmem.response.kernels import kernel_named
from xclimmem.response.kernels.base import Response
from xclimmem.response.migration import migrated
from xclimmem.response.parameters import Number, as_memory_length, as_order
from xclimmem.response.presets import preset_named
from xclimmem.response.prior.priors import TERM
from xclimmem.response.prior.terms import Basis, Term

KIND, FORMAT = "response model", 2
PER_FORCING = "m2 W-1"
# A coordinate that repeats how a model was made. xr.concat keeps only the first model's attributes,
# but the labels of all, so this is what shows that unlike models have been joined.
SETUP = "setup"

# In K, or K m2 W-1, in a month. Only a marker of missing values is this large.
_LARGEST = 90
_MADE_BY = "x.fism.fit(forcing) or xm.response_model(...)"
_SETUP_ATTRS = ("kernel", "step", "fitting", "preset", "own_errors", "origin", "from_control")


@taking_quantities
def response_model(
    *,
    q: Number | None = None,
    sensitivity: Number,
    offset: Number,
    preset: str | None = None,
    kernel: str | None = None,
    memory_length: Number | None = None,
) -> xr.Dataset:
    """Make a response model from published numbers, for monthly temperature from 1850.

    Parameters
    ----------
    q
        The order of integration.
    sensitivity, offset
        ``a`` in K m2 W-1 and ``b`` in K, of the monthly direct response ``a F + b``. A sensitivity
        that does not run along ``component`` takes ``anthropogenic`` from a Dataset of forcing.
        A DataArray in other units is converted.
    preset, kernel, memory_length
        The kernel, as in ``fism.fit``. Numbers belong to the kernel that they were fitted with:
        for those of Yuan et al. (2022), pass ``preset="yuan2022"``.

    Returns
    -------
    Dataset
        Like the result of ``fism.fit``, but without errors or residuals. Its ranges have no width,
        and it cannot be sampled.

    Examples
    --------
    >>> model = xm.response_model(q=0.4, sensitivity=0.037, offset=-0.0043, preset="yuan2022")
    >>> round(float(model.fism.tcr()), 2)
    1.76
    """
    kind = kernel_named(kernel or preset_named(preset).kernel)
    slope = _published(sensitivity, "sensitivity", f"K {PER_FORCING}")
    given = given_parameters(kind, q=q, memory_length=memory_length)
    if lacking := [n for n, p in kind.parameters.items() if p.default is None and n not in given]:
        raise ValueError(f"the {kind.name} kernel needs {option(lacking[0], 0.4)}.")
    order = shape_of(kind, given, slope).get("q", xr.DataArray(0.0))
    constant = match(_published(offset, "offset", "K"), xr.broadcast(slope, order)[0], "offset")
    kelvin = xr.DataArray(attrs={"units": "K"})
    model = xr.Dataset(
        {
            "sensitivity": _labelled(slope, sensitivity_attrs(kelvin, "monthly")),
            "offset": _labelled(constant, difference("offset of the direct response", kelvin)),
        }
    )
    shape = shape_of(kind, given, model)
    others = [values for name, values in shape.items() if name != "q"]
    model["status"] = apply(
        _check_numbers,
        order,
        slope,
        constant,
        *others,
        core=[COMPONENT],
        outputs={"status": STATUS},
    ).status
    model = model.assign(shape)
    return finish(
        model, kind, preset=preset, fitting="given", step="monthly", forcing="anthropogenic"
    )


def given_parameters(kind: type[Response], **options: Number | None) -> dict[str, Number]:
    """Those of these options that were given, which the kernel must have."""
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := [name for name in given if name not in kind.parameters]:
        raise ValueError(f"the {kind.name} kernel has no {unknown[0]}.\nLeave that option out.")
    return given


def shape_of(
    kind: type[Response],
    given: Mapping[str, Number],
    like: xr.DataArray | xr.Dataset,
    dim: str = "time",
) -> dict[str, xr.DataArray]:
    """The kernel's parameters, as given or by default, matched to the series."""
    checks = {"q": as_order, "memory_length": as_memory_length}
    shape = {}
    for name, (attrs, default) in kind.parameters.items():
        value = given.get(name, default or 0.0)
        matched = checks[name](value, like, dim) if name in checks else as_labelled(value, name)
        shape[name] = _labelled(matched, attrs)
    return shape


def sensitivity_attrs(like: xr.DataArray, step: str, of: str = "") -> dict[str, object]:
    """Attributes of a sensitivity, which belongs to its time step."""
    return difference(f"{of}{step} direct response per unit of forcing", like, PER_FORCING)


def finish(model: xr.Dataset, kind: type[Response], **options: object) -> xr.Dataset:
    """Add the settings and the format to a model's variables."""
    model = model.copy()
    model.attrs = settings(cite=papers(kind, options["fitting"]), kernel=kind.name, **options)
    setup = xr.Variable(SETUP, [_setup(model)], describe("how the model was made", None))
    return formats.stamp(model.assign_coords({SETUP: setup}), KIND, FORMAT)


def papers(kind: type[Response], fitting: object) -> list[str]:
    """What the results of such a model cite."""
    return [kind.paper, *(["ribes2021", "qasmi2022"] if fitting == "prior" else [])]


def require_model(obj: object) -> xr.Dataset:
    """Check that this is one whole response model, and bring it to the present format."""
    needed = ["sensitivity", "offset", "status"]
    model = formats.require(obj, KIND, FORMAT, made_by=_MADE_BY, variables=needed)
    model = formats.stamp(migrated(model, formats.version_of(model)), KIND, FORMAT)
    needed = [*kind_of(model).parameters]
    needed += ["coefficient", "covariance", "typical_forcing"] if has_prior(model) else []
    formats.require(model, KIND, FORMAT, made_by=_MADE_BY, variables=needed)
    labels = np.ravel(model[SETUP]).tolist() if SETUP in model.coords else []
    if len(setups := sorted({*labels, _setup(model)})) > 1:
        raise ValueError(
            f"this model mixes fits that were made in different ways: {setups}.\n"
            "Use each fit on its own, and join the results."
        )
    return model.drop_vars(SETUP, errors="ignore")


def kind_of(model: xr.Dataset) -> type[Response]:
    """The kernel that a model or a prior names."""
    return kernel_named(model.attrs.get("kernel"))


def has_prior(model: xr.Dataset) -> bool:
    """Whether the model is the posterior of a prior."""
    return model.attrs["fitting"] == "prior"


def own_errors(model: xr.Dataset) -> list[str]:
    """The parts whose error a fit took from its own forcing, and not from a typical one."""
    return [name for name in model.attrs.get("own_errors", "").split() if name != "none"]


def basis_of(model: xr.Dataset, components: Sequence[str], era: Era = INSTRUMENTAL) -> Basis:
    """The terms of a prior or of its posterior, driven by these components."""
    terms = tuple(map(Term.parse, model[TERM].values))
    return Basis(terms, kind_of(model), tuple(components), era)


def time_of(model: xr.Dataset) -> tuple[xr.Dataset, TimeAxis]:
    """The stamps of the model's record and their axis; months of 1850 if it has no record."""
    dim = model.attrs.get("time_dimension", "time")
    if dim not in model.dims:
        if model.attrs["step"] != "monthly":
            raise ValueError(f"this model has lost its {dim!r} axis. Keep its residual.")
        model = first_months(dim)
    return model, TimeAxis.of(model, dim)


def component_names(model: xr.Dataset) -> list[str] | None:
    """The variables that the model takes from a Dataset of forcing, if it knows them."""
    if COMPONENT in model.coords:
        return [str(name) for name in np.atleast_1d(model[COMPONENT].values)]
    return [model.attrs["forcing"]] if model.attrs.get("forcing") else None


def names_in(components: xr.DataArray) -> list[str]:
    """The names of a forcing's components. One series goes by its own."""
    if COMPONENT in components.coords:
        return [str(name) for name in components[COMPONENT].values]
    n = components.sizes[COMPONENT]
    return [str(components.name or "forcing")] if n == 1 else [f"forcing {k}" for k in range(n)]


def component_labels(components: xr.DataArray, dim: str = COMPONENT) -> xr.Variable:
    """Those names, as a coordinate."""
    return xr.Variable(dim, names_in(components), describe("forcing component", None))


def by_component(variable: xr.DataArray) -> xr.DataArray:
    """A model's variable along ``component``, also where the model has one sensitivity."""
    return variable if COMPONENT in variable.dims else variable.expand_dims(COMPONENT)


def warming_output(long_name: str, model: xr.Dataset, *dims: str, above: bool = False) -> Output:
    """A result in the units of the model's record, which may be ``above`` its baseline."""
    if not above:
        return Output(change(long_name, model.offset), dims)
    return Output(Era.of(model).above(long_name, model.offset), dims)


def _setup(model: xr.Dataset) -> str:
    """The label in `SETUP`. A checksum stands for the long list of terms."""
    words = [f"{name} {model.attrs[name]}" for name in _SETUP_ATTRS if name in model.attrs]
    if TERM in model.coords:
        words.append(f"terms {zlib.crc32(' '.join(model[TERM].values).encode()):08x}")
    return ", ".join(words)


def _published(given: Number, name: str, units: str) -> xr.DataArray:
    """Published numbers in these units, with NaN for what marks a missing one."""
    values = as_labelled(given, name)
    own = str(values.attrs.get("units") or units)
    if not (size := size_in(own, units)):
        raise ValueError(
            f"the {name} is in {own!r}, which cannot be converted to {units}.\n"
            f'If its values are in {units}, pass {name}.assign_attrs(units="{units}").'
        )
    return size * values.where(abs(values) < _LARGEST)


def _labelled(values: xr.DataArray, attrs: Mapping[str, object]) -> xr.DataArray:
    return values.astype(float).drop_attrs(deep=False).assign_attrs(attrs)


def _check_numbers(q: np.ndarray, *others: np.ndarray) -> dict[str, np.ndarray]:
    invalid = ~numerics.fractional.is_valid(q)
    for values in others:
        invalid = invalid | np.isnan(values).reshape(len(q), -1).any(axis=1)
    return {"status": flag_where(invalid, Flag.INVALID_PARAMETER)}
