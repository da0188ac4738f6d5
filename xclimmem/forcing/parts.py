"""Which of the published components of forcing are sums of which."""

from collections.abc import Container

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
# The suffixes of the variables that hold the ends of a component's range.
ENDS = ("_p05", "_p95")


def agents(name: str) -> frozenset[str]:
    """The finest components that make up this one. A user's own name stands for itself."""
    terms = _TERMS.get(name, "").split()
    return frozenset().union(*map(agents, terms)) if terms else frozenset([name])


def is_published(name: str) -> bool:
    """Whether the name is one of those whose place among the sums is known."""
    return agents(name) <= agents("total")


def terms_of(name: str, among: Container[object]) -> list[str]:
    """Variables that add up to this component, each agent once; none if some agent is lacking."""
    if name in among:
        return [name]
    found: list[str] = []
    for term in _TERMS.get(name, "").split():
        if not any(agents(term) & agents(taken) for taken in found):
            found += terms_of(term, among)
    return found if frozenset().union(*map(agents, found)) == agents(name) else []
