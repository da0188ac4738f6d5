"""Split the forcing that drives a fit into causes, each agent counted once."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import xarray as xr

from xclimmem.forcing.components import COMPONENT, Forcing, components_of
from xclimmem.forcing.parts import ENDS, agents, is_published, terms_of
from xclimmem.prepare.anomalies import PREINDUSTRIAL
from xclimmem.response.annual import last_year
from xclimmem.response.model import component_names, has_prior, own_errors
from xclimmem.response.prior.terms import is_natural
from xclimmem.response.scenario import Scenario

CAUSE = "cause"
Parts = Mapping[str, Sequence[str]]

# Published natural forcings differ by this standard deviation, in W m-2, mostly through their level
# in 1850–1900. `validation/attribution.py` measures it. The response to it is listed as `DOUBT`.
NATURAL_ERROR, DOUBT = 0.11, "error of natural forcing"
# How assessments split human forcing.
_USUAL = ("wmghg", "aerosol")
# The agents whose error each further driver of a prior carries.
_ERRORS = {"aerosol": agents("aerosol"), "other": agents("o3") | agents("minor")}


def usual_parts(fitted: Sequence[str], forcing: Forcing) -> Parts:
    """Greenhouse gases and aerosol, as far as the fit and the forcing let them be told apart."""
    if "anthropogenic" not in fitted or not isinstance(forcing, xr.Dataset):
        return {}
    others = frozenset().union(*(agents(name) for name in fitted if name != "anthropogenic"))
    found = [name for name in _USUAL if terms_of(name, forcing) and not agents(name) & others]
    return {"anthropogenic": found} if found else {}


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
    for whole, names in parts.items():
        for name in names:
            alien = is_published(name) and is_published(whole) and not agents(name) < agents(whole)
            twice = any(agents(name) & agents(other) for other in fitted if other != whole)
            if alien or twice or name == whole or name.endswith(ENDS):
                raise ValueError(f"{name!r} is not a part of {whole!r}.\nLeave it out of parts.")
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


def doubted(fitted: Sequence[str], parts: Parts) -> list[str]:
    """The causes that share the `DOUBT`: those with the volcanoes first, then those with CO₂."""
    volcanic = [name for name in fitted if is_natural(name) and "volcanic" in agents(name)]
    if not volcanic or is_natural(human := human_component(fitted)):
        return []
    found = []
    for whole, agent in ((volcanic[0], "volcanic"), (human, "co2")):
        holders = (name for name in parts.get(whole, ()) if agent in agents(name))
        found += [whole, next(holders, f"other {whole}")]
    return found


def causes(scenario: Scenario, parts: Parts) -> xr.DataArray:
    """The shares of `Scenario.drivers` along ``cause``: each component, and then its parts."""
    drivers = scenario.drivers.variable
    fitted = component_names(scenario.model) or ["forcing"]
    rows = xr.Variable(COMPONENT, [*fitted, *(f"{name} error" for name in _ERRORS)])
    rows = rows[: drivers.sizes[COMPONENT]]
    own = own_errors(scenario.model) if has_prior(scenario.model) else ()

    def share(name: str, series: xr.Variable, whole: str) -> xr.Variable:
        found = series * (rows == whole)
        for error, group in _ERRORS.items():
            if agents(name) >= group:
                found = found + drivers * (rows == f"{error} error")
            elif agents(name) <= group and error in own:
                found = found + series * (rows == f"{error} error")
        return found

    wholes = {name: share(name, drivers[{COMPONENT: k}], name) for k, name in enumerate(fitted)}
    # The errors that no component claims are those of human forcing under another name.
    human = human_component(fitted)
    wholes[human] = drivers - sum(v for name, v in wholes.items() if name != human)
    shares = {}
    for whole, rest in wholes.items():
        shares[whole] = rest
        for name in parts.get(whole, ()):
            terms = (
                terms_of(name, scenario.forcing) if isinstance(scenario.forcing, xr.Dataset) else []
            )
            stacked = scenario.on_grid(components_of(scenario.forcing, terms or [name]))
            shares[name] = share(name, stacked.variable.sum(COMPONENT, skipna=False), whole)
            rest = rest - shares[name]
        if whole in parts:
            shares[f"other {whole}"] = rest
    if sharers := doubted(fitted, parts):
        years = np.arange(PREINDUSTRIAL[0], last_year(scenario.grid) + 2)
        step = xr.DataArray(NATURAL_ERROR * (years > PREINDUSTRIAL[1]), {scenario.grid.dim: years})
        doubt = scenario.on_grid(components_of(step, None)).variable[{COMPONENT: 0}]
        shares[DOUBT] = doubt * (rows == sharers[0])
    sizes = {dim: size for one in shares.values() for dim, size in one.sizes.items()}
    stacked = xr.Variable.concat([one.set_dims(sizes) for one in shares.values()], CAUSE)
    return xr.DataArray(stacked, scenario.drivers.coords).assign_coords({CAUSE: list(shares)})
