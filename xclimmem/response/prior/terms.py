"""The terms of a response under a prior: each is a part of the forcing, through a kernel."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.idealised import DOUBLING, ramp
from xclimmem.forcing.parts import is_natural
from xclimmem.numerics.sharing import cached
from xclimmem.response.annual import first_months
from xclimmem.response.era import INSTRUMENTAL, N_BASELINE, ORIGIN, Era
from xclimmem.response.kernels.base import Response

# These parts lie within the anthropogenic one. Their own terms carry only their error.
ERRORS = ("aerosol", "other")
PARTS = ("anthropogenic", "natural", *ERRORS, "idealised")
TCR_YEARS = (61, 80)

_LARGE_FORCING = 8.0  # W m-2, at which a squared term is as large as a plain one
_LABEL = re.compile(rf"({'|'.join(PARTS)})( squared)?(?: over ([\d.]+) years)?(?: in (\d+))?")


class Term(NamedTuple):
    """A ``part`` of the forcing, to a ``power``, through a response of total weight 1.

    That is the fit's kernel, or one exponential of ``timescale`` years. A term with a ``year`` acts
    around that year only, fading linearly to the years of its neighbours.
    """

    part: str
    timescale: float = 0
    power: int = 1
    year: int = 0

    @property
    def label(self) -> str:
        """The term in words, as models store it."""
        slow = f" over {self.timescale:g} years" if self.timescale else ""
        dated = f" in {self.year}" if self.year else ""
        return self.part + " squared" * (self.power == 2) + slow + dated

    @classmethod
    def parse(cls, label: object) -> Self:
        """The term that a `label` names."""
        if not (found := _LABEL.fullmatch(str(label))):
            raise ValueError(f"{label!r} is no term of a response.\nUse the result of fit_prior.")
        part, squared, timescale, year = found.groups()
        return cls(part, float(timescale or 0), 2 if squared else 1, int(year or 0))

    @property
    def source(self) -> str:
        """The source of uncertainty that the term's error counts towards."""
        if self.part in ERRORS:
            return "forcing"
        return "method" if self.year or self.part == "idealised" else "parameters"


@dataclass(frozen=True)
class Basis:
    """Turns annual forcing from the era's origin into the terms' warming.

    The forcing's rows are the ``components``, and then the parts in `ERRORS`. ``shape`` holds the
    values of the kernel's parameters.
    """

    terms: tuple[Term, ...]
    kind: type[Response]
    components: tuple[str, ...]
    era: Era = INSTRUMENTAL

    def columns(
        self, forcing: np.ndarray, shape: np.ndarray, part: np.ndarray | None = None
    ) -> np.ndarray:
        """Each term's warming above the baseline, as (term, year).

        For a ``part`` of the forcing, it is that part's share. The shares add up.
        """
        return _columns(self, forcing, shape, forcing if part is None else part)

    def transient(self, shape: np.ndarray, part: str = "anthropogenic") -> np.ndarray:
        """Each term's share in the transient climate response."""
        return _transient(self, shape, part)

    def equilibrium(self, part: str = "anthropogenic") -> np.ndarray:
        """Each term's share in the equilibrium climate sensitivity."""
        return self._idealised_drives(np.array([DOUBLING]), part)[:, 0]

    def _parts(self, forcing: np.ndarray) -> dict[str, np.ndarray]:
        forcing = forcing - forcing[:, :N_BASELINE].mean(axis=1, keepdims=True)
        given, natural = forcing[: -len(ERRORS)], np.array([*map(is_natural, self.components)])
        human, idealised = given[~natural].sum(axis=0), self.era.idealised
        errors = forcing[-len(ERRORS) :] * (not idealised)  # an experiment has no aerosol or ozone
        rows = (human, given[natural].sum(axis=0), *errors, human * idealised)
        return dict(zip(PARTS, rows, strict=True))

    def _idealised_drives(self, forcing: np.ndarray, part: str) -> np.ndarray:
        """The drive of an experiment that has no date, and so comes after every dated term."""
        parts = {name: forcing * (name in (part, "idealised")) for name in PARTS}
        return self._drives(parts, parts, np.full(len(forcing), np.inf))

    def _drives(
        self, whole: dict[str, np.ndarray], share: dict[str, np.ndarray], years: np.ndarray
    ) -> np.ndarray:
        drives = np.array([share[term.part] for term in self.terms])
        for row, term in zip(drives, self.terms, strict=True):
            if term.power > 1:
                row *= (abs(whole[term.part]) / _LARGE_FORCING) ** (term.power - 1)
        return drives * _time_weights(self.terms, years)

    def _respond(self, drives: np.ndarray, shape: np.ndarray) -> np.ndarray:
        n = drives.shape[1]
        weights = {
            t: _annual_weights(self.kind, shape, t, n) for t in {t.timescale for t in self.terms}
        }
        pairs = zip(drives, self.terms, strict=True)
        return np.array([np.convolve(drive, weights[term.timescale])[:n] for drive, term in pairs])


@cached(16)
def _time_weights(terms: tuple[Term, ...], years: np.ndarray) -> np.ndarray:
    """How much each term acts in each year."""
    acts = np.ones((len(terms), len(years)))
    for row, term in zip(acts, terms, strict=True):
        if term.year:
            knots = np.sort([t.year for t in terms if t.year and t[:3] == term[:3]])
            row[:] = np.interp(years, knots, knots == term.year)
    return acts


@cached(32)
def _annual_weights(
    kind: type[Response], shape: np.ndarray, timescale: float, n: int
) -> np.ndarray:
    """Those of one exponential, or else of the kernel, at lags of whole years."""
    if timescale:
        return -np.expm1(-1 / timescale) * np.exp(-np.arange(n) / timescale)
    months = TimeAxis.of(first_months()).spanning((ORIGIN, ORIGIN + n - 1))
    response = kind(shape[None], months)
    # What the annual means see of a step, whatever the record's own steps.
    step = response.respond(np.ones(months.size)[None]).reshape(n, 12).mean(axis=1)
    return np.diff(step / response.gain(), prepend=0)


@cached(64)
def _columns(basis: Basis, forcing: np.ndarray, shape: np.ndarray, part: np.ndarray) -> np.ndarray:
    # An idealised experiment has no date, as in `Basis._idealised_drives`.
    years = (np.inf if basis.era.idealised else basis.era.origin) + np.arange(forcing.shape[1])
    columns = basis._respond(basis._drives(basis._parts(forcing), basis._parts(part), years), shape)
    return columns - columns[:, :N_BASELINE].mean(axis=1, keepdims=True)


@cached(16)
def _transient(basis: Basis, shape: np.ndarray, part: str) -> np.ndarray:
    drives = basis._idealised_drives(ramp(np.arange(TCR_YEARS[1]) + 0.5), part)
    return basis._respond(drives, shape)[:, TCR_YEARS[0] - 1 :].mean(axis=1)
