"""Split the forcing that drives a fit into causes, each agent counted once."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import xarray as xr

from xclimmem.forcing.components import COMPONENT, Forcing, components_of
from xclimmem.forcing.parts import ENDS, agents, called, is_natural, is_published, terms_of
from xclimmem.forcing.sums import part_of
from xclimmem.response.annual import last_year
from xclimmem.response.model import component_names, has_prior, own_errors
from xclimmem.response.scenario import Scenario

CAUSE = "cause"
Parts = Mapping[str, Sequence[str]]

# Published natural forcings differ by this standard deviation, in W m-2, mostly through their level
# in 1850–1900. `validation/attribution.py` measures it.
NATURAL_ERROR = 0.11
# The response to that error is computed as one more cause, and then moved into the others' spread.
NATURAL_ERROR_CAUSE = "error of natural forcing"
# How assessments split human forcing.
_USUAL_PARTS = ("wmghg", "aerosol")
# After the fit's components, a prior has a driver for each of these errors. They belong to these
# forcing agents.
_AGENTS_OF_ERROR = {"aerosol": agents("aerosol"), "other": agents("o3") | agents("minor")}


def usual_parts(fitted: Sequence[str], forcing: Forcing) -> Parts:
    """Greenhouse gases and aerosol, as far as the fit and the forcing let them be told apart."""
    if not (human := called("anthropogenic", fitted)) or not isinstance(forcing, xr.Dataset):
        return {}
    others = frozenset().union(*(agents(name) for name in fitted if name != human))
    found = [name for name in _USUAL_PARTS if terms_of(name, forcing) and not agents(name) & others]
    return {human: found} if found else {}


def as_parts(parts: Parts, fitted: Sequence[str], forcing: Forcing) -> Parts:
    """Check a ``parts`` option."""
    if not isinstance(parts, Mapping):
        raise ValueError(
            f'parts must be a dict, as in {{"anthropogenic": ["co2"]}}, not {parts!r}.'
        )
    if unknown := set(parts) - set(fitted):
        raise ValueError(f"parts names {sorted(unknown)}, but the fit's components are {fitted}.")
    parts = {k: [v] if isinstance(v, str) else list(v) for k, v in parts.items() if len(v)}
    named = [name for names in parts.values() for name in names]
    if named and not isinstance(forcing, xr.Dataset) and COMPONENT not in forcing.dims:
        raise ValueError(f"one series of forcing has no parts {named}.\nPass a Dataset with them.")
    for component, names in parts.items():
        for name in names:
            outside = (
                is_published(name)
                and is_published(component)
                and not agents(name) < agents(component)
            )
            counted_twice = any(
                agents(name) & agents(other) for other in fitted if other != component
            )
            if outside or counted_twice or name == component or name.endswith(ENDS):
                raise ValueError(
                    f"{name!r} is not a part of {component!r}.\nLeave it out of parts."
                )
    for one, other in combinations(named, 2):
        if agents(one) & agents(other):
            raise ValueError(
                f"the parts {one!r} and {other!r} overlap, so their warming would count twice.\n"
                "Keep one of them."
            )
    return parts


def human_component(fitted: Sequence[str]) -> str:
    """The component that stands for human forcing: that with CO₂, or else a user's own."""
    return min(fitted, key=lambda n: (is_natural(n), "co2" not in agents(n), is_published(n)))


def with_natural_error(fitted: Sequence[str], parts: Parts) -> list[str]:
    """The causes that `NATURAL_ERROR` widens: those with the volcanoes, then those with CO₂."""
    volcanic = [name for name in fitted if is_natural(name) and "volcanic" in agents(name)]
    if not volcanic or is_natural(human := human_component(fitted)):
        return []
    found = []
    for component, agent in ((volcanic[0], "volcanic"), (human, "co2")):
        holders = (name for name in parts.get(component, ()) if agent in agents(name))
        found += [component, next(holders, f"other {component}")]
    return found


def causes(scenario: Scenario, parts: Parts) -> xr.DataArray:
    """The shares of `Scenario.drivers` along ``cause``: each component, and then its parts."""
    drivers = scenario.drivers.variable
    fitted = component_names(scenario.model) or ["forcing"]
    rows = xr.Variable(COMPONENT, [*fitted, *(f"{name} error" for name in _AGENTS_OF_ERROR)])
    rows = rows[: drivers.sizes[COMPONENT]]
    own_drivers = own_errors(scenario.model) if has_prior(scenario.model) else ()

    def share(name: str, series: xr.Variable, component: str) -> xr.Variable:
        """A cause drives its component, and the errors that belong to its agents."""
        found = series * (rows == component)
        for error, group in _AGENTS_OF_ERROR.items():
            if agents(name) >= group:
                found = found + drivers * (rows == f"{error} error")
            elif agents(name) <= group and error in own_drivers:
                found = found + series * (rows == f"{error} error")
        return found

    components = {name: share(name, drivers[{COMPONENT: k}], name) for k, name in enumerate(fitted)}
    # The errors that no component claims are those of human forcing under another name.
    human = human_component(fitted)
    components[human] = drivers - sum(v for name, v in components.items() if name != human)
    shares = {}
    for component, rest in components.items():
        shares[component] = rest
        for name in parts.get(component, ()):
            stacked = scenario.on_grid(_rows(scenario.forcing, name, component))
            shares[name] = share(name, stacked.variable.sum(COMPONENT, skipna=False), component)
            rest = rest - shares[name]
        if component in parts:
            shares[f"other {component}"] = rest
    if affected := with_natural_error(fitted, parts):
        years = np.arange(scenario.era.origin, last_year(scenario.grid) + 2)
        step = xr.DataArray(
            NATURAL_ERROR * (years > scenario.era.baseline[1]), {scenario.grid.dim: years}
        )
        natural_error = scenario.on_grid(components_of(step, None)).variable[{COMPONENT: 0}]
        shares[NATURAL_ERROR_CAUSE] = natural_error * (rows == affected[0])
    sizes = {dim: size for one in shares.values() for dim, size in one.sizes.items()}
    stacked = xr.Variable.concat([one.set_dims(sizes) for one in shares.values()], CAUSE)
    return xr.DataArray(stacked, scenario.drivers.coords).assign_coords({CAUSE: list(shares)})


def _rows(forcing: Forcing, name: str, component: str) -> xr.DataArray:
    """The variables that add up to a part of a component."""
    if not isinstance(forcing, xr.Dataset):
        return components_of(forcing, [name])
    if own := called(name, forcing):
        return part_of(forcing, own, component)
    return components_of(forcing, terms_of(name, forcing) or [name])
