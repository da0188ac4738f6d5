"""What the components of forcing are called, and which are sums of which."""

import re
from collections.abc import Hashable, Iterable
from functools import lru_cache

# Each sum's terms, in every way that the publishers split it.
_TERMS = {
    "total": "anthropogenic natural",
    "natural": "solar volcanic",
    "anthropogenic": "wmghg anthro_nonwmghg",
    "wmghg": "co2 nonco2_wmghg kyoto_gases",
    "kyoto_gases": "co2 ch4 n2o f_gases",
    "nonco2_wmghg": "ch4 n2o other_wmghg",
    "other_wmghg": "f_gases montreal_gases",
    "anthro_nonwmghg": "aerosol o3 minor",
    "aerosol": "aerosol_radiation_interactions aerosol_cloud_interactions",
    "aerosol_radiation_interactions": "reflective_aerosol black_carbon",
    "o3": "o3_tropospheric o3_stratospheric",
    "minor": "contrails land_use bc_on_snow h2o_stratospheric",
}
# The field's other names for them. `standard` passes over case, plurals and the order of words.
_ALSO_CALLED = {
    "total": "all, net",
    "anthropogenic": "ant, anth, anthro, human",
    "natural": "nat",
    "solar": "sol, sun, solar irradiance",
    "volcanic": "vol, volc, volcano, volcanoes, eruption, volcanic aerosol, stratospheric aerosol",
    "wmghg": "ghg, greenhouse, greenhouse gases, well mixed greenhouse gases",
    "co2": "carbon dioxide",
    "ch4": "methane",
    "n2o": "nitrous oxide",
    "nonco2_wmghg": "nonco2wmghg, non co2 wmghg, non co2 ghg, nonco2 ghg",
    "other_wmghg": "halogen, halocarbon, halogenated gases",
    "aerosol": "aer, aero, aa, anthropogenic aerosol, tropospheric aerosol",
    "aerosol_radiation_interactions": "ari, erfari, aerosol radiation, aerosol direct",
    "aerosol_cloud_interactions": "aci, erfaci, aerosol cloud, aerosol indirect",
    "o3": "ozone, oz",
    "o3_tropospheric": "tropospheric ozone, trop o3",
    "o3_stratospheric": "stratospheric ozone, strat o3",
    "contrails": "contrail cirrus",
    "land_use": "lu, luc, lulcc, landuse, land use change",
    "bc_on_snow": "bc snow, black carbon on snow, light absorbing particles on snow and ice",
    "h2o_stratospheric": "strat h2o, stratospheric water vapour, stratospheric water vapor",
}
# Words that any forcing's name may hold, as in "ERF_CO2" or DAMIP's "hist-aer".
_FILLERS = {"erf", "rf", "effective", "radiative", "forcing", "hist", "total"}
# The suffixes of the variables that hold the ends of a component's range.
ENDS = ("_p05", "_p95")


def _words(name: str) -> frozenset[str]:
    words = {word.removesuffix("s") for word in re.findall(r"[^\W_]+", name.casefold())}
    return frozenset(words - _FILLERS or words & {"total"})


_STANDARD = {
    _words(spelling): name
    for name in ("total", *" ".join(_TERMS.values()).split())
    for spelling in (name, *_ALSO_CALLED.get(name, name).split(", "))
}


@lru_cache(1024)
def standard(name: Hashable) -> str:
    """A component's name in the catalogue, such as "aerosol" for "AER". A user's own stays."""
    return _STANDARD.get(_words(str(name)), str(name))


@lru_cache(1024)
def agents(name: Hashable) -> frozenset[str]:
    """The finest components that make up this one. A user's own name stands for itself."""
    terms = _TERMS.get(standard(name), "").split()
    return frozenset().union(*map(agents, terms)) if terms else frozenset([standard(name)])


def is_published(name: Hashable) -> bool:
    """Whether the name is one of those whose place among the sums is known."""
    return agents(name) <= agents("total")


def is_natural(name: Hashable) -> bool:
    """Whether a component holds nothing but the sun and volcanoes."""
    return agents(name) <= agents("natural")


def called(name: str, among: Iterable[Hashable]) -> str | None:
    """The variable that is this component, under any of its names."""
    found = [str(other) for other in among if standard(other) == standard(name)]
    if name in found:
        return name
    if len(found) > 1:
        raise ValueError(
            f"the forcing's variables {found} all stand for {name!r}.\n"
            f"Keep one, as in forcing.drop_vars({found[1:]})."
        )
    return found[0] if found else None


def parts_of(name: str, among: Iterable[Hashable]) -> list[str]:
    """The largest variables within this component, each agent once. They may not make all of it."""
    return list(_parts_of(standard(name), tuple(among)))


def terms_of(name: str, among: Iterable[Hashable]) -> list[str]:
    """Variables that add up to this component, each agent once; none if some agent is lacking."""
    if own := called(name, among):
        return [own]
    found = parts_of(name, among)
    return found if make_up(found, name) else []


def make_up(parts: Iterable[str], name: str) -> bool:
    """Whether the parts hold every agent of a component."""
    return frozenset().union(*map(agents, parts)) == agents(name)


@lru_cache(256)
def _parts_of(name: str, among: tuple[Hashable, ...]) -> tuple[str, ...]:
    splits: list[list[str]] = []
    terms = _TERMS.get(name, "").split()
    for first in range(len(terms)):  # overlapping terms, such as the Kyoto gases, split it anew
        found: list[str] = []
        for term in terms[first:] + terms[:first]:
            for part in [own] if (own := called(term, among)) else _parts_of(term, among):
                if not any(agents(part) & agents(taken) for taken in found):
                    found.append(part)
        splits.append(found)
    return tuple(max(splits, key=lambda found: sum(len(agents(n)) for n in found), default=()))
