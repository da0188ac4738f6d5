"""Draw realizations of a projection: a forced response from the posterior, and resampled noise."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.draws import series_keys
from xclimmem.core.lazy.apply import Output
from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.reading import STEP
from xclimmem.numerics.sharing import by_series
from xclimmem.prepare.anomalies import baseline_mean, valid_mean
from xclimmem.response.era import Era
from xclimmem.response.fitting.pooling import RECORD_ERROR
from xclimmem.response.model import time_of, warming_output
from xclimmem.response.posterior import Posterior
from xclimmem.response.presets import Preset, preset_named, preset_of
from xclimmem.response.results.continuation import fill_with_forecast, last_known, noise_variances
from xclimmem.response.scenario import Scenario

T = TypeVar("T")

SOURCES = preset_named(None).sources
_POOL = "residual_step"


def as_sources(sources: str | Collection[str] | None, model: xr.Dataset) -> tuple[str, ...]:
    """Check the ``sources`` option."""
    if sources is None:
        return preset_of(model).sources
    names = [sources] if isinstance(sources, str) else list(sources)
    if not names or set(names) - set(SOURCES):
        raise ValueError(f"sources must name some of {list(SOURCES)}, not {sources!r}.")
    return tuple(name for name in SOURCES if name in names)


def draw(
    scenario: Scenario,
    *,
    n_samples: int,
    seed: int,
    sources: Collection[str],
    from_record: bool = False,
    weights: xr.DataArray | None = None,
) -> xr.DataArray:
    """Realizations (…, sample, time), or only their sums with ``weights`` along ``model_step``."""
    model, preset = scenario.model, preset_of(scenario.model)
    residual = _residual(scenario)
    record = scenario.record("warming") if from_record else None
    error = scenario.record(RECORD_ERROR) if from_record and RECORD_ERROR in model else None
    time = (scenario.grid.dim,) if weights is None else ()
    return scenario.apply(
        _Sampler(frozenset(sources), preset),
        _Inputs(
            residual if "noise" in sources else None,
            record,
            error,
            weights,
            series_keys(model, seed),
        ),
        core=(_POOL,),
        outputs={"drawn": warming_output("warming", model, *time, above=True)},
        coords=scenario.time if time else None,
        n_samples=n_samples,
    ).drawn


def variances(
    scenario: Scenario, weights: xr.DataArray, *, n_samples: int, seed: int
) -> xr.Dataset:
    """The ``variance`` that each source gives to such a sum. Only the noise's takes samples."""
    model = scenario.model
    source = xr.Variable("source", list(SOURCES), {"long_name": "source of uncertainty"})
    return scenario.apply(
        partial(_variances, preset=preset_of(model), n_samples=n_samples),
        _residual(scenario),
        weights,
        series_keys(model, seed),
        core=(_POOL,),
        outputs={"variance": Output(dims=("source",))},
        coords={"source": source},
    )


def expected(record: np.ndarray, forced: np.ndarray, posterior: Posterior) -> np.ndarray:
    """The record, and after its end the forced response plus the forecast of the noise."""
    variances = noise_variances(record - forced, posterior.response.grid)
    return _follow_record(record, forced, posterior, variances)


def _follow_record(
    record: np.ndarray, paths: np.ndarray, posterior: Posterior, variances: np.ndarray
) -> np.ndarray:
    """Make each path follow the record to its end, and go on from there."""
    departure, grid = record - paths, posterior.response.grid
    # A record that neither holds nor states the baseline takes its level from each path.
    era = Era.of(grid)
    late = ~(baseline_mean(departure, grid, era.baseline)[1] | posterior.stated) & (
        not era.idealised
    )
    if late.any():
        departure -= np.nan_to_num(valid_mean(departure) * late)[:, None]
    fill_with_forecast(departure, grid, variances)
    departure += paths
    return departure


def _drawn_record(
    record: np.ndarray, error: np.ndarray, forced: np.ndarray, posterior: Posterior
) -> np.ndarray:
    """A pooled record as warm, within its error, as each draw of the forced response ends up.

    The members' disagreement is part of that response's error too. Drawn apart, the two would
    cancel in the years when a sample passes from the one to the other.
    """
    at_end = (np.arange(record.shape[1]) == last_known(record)[:, None]).astype(float)
    mean, variance = posterior.moments(at_end)
    score = (np.vecdot(forced, at_end) - mean) / np.sqrt(variance)
    return record + np.nan_to_num(score)[:, None] * error


def _residual(scenario: Scenario) -> xr.DataArray:
    model, axis = scenario.model, time_of(scenario.model)[1]
    # The paper resamples the years of its regression, and later ones as far as it projects.
    last = max(scenario.grid.span[1], model.attrs.get("period", [0])[-1])
    pool = axis.spanning((scenario.era.origin, last if preset_of(model).at_rest else axis.span[1]))
    return scenario.record("residual", pool).rename({STEP: _POOL})


def _noise(
    preset: Preset,
    pool: "numerics.noise.resampling.Pool",
    rows: np.ndarray,
    keys: np.ndarray,
    grid: TimeAxis,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    if preset.resampling == "shuffle":
        return numerics.noise.resampling.shuffle(pool, rows, keys, grid.size, weights)
    return numerics.noise.resampling.blocks(pool, rows, keys, grid.size, grid.n_seasons, weights)


def _stream_keys(keys: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Keys for the noise and for the rest, so that switching one off leaves the other alone."""
    return numerics.noise.streams.derive(keys[:, None], samples[:, None], np.arange(2)).T


def _variances(
    posterior: Posterior,
    residual: np.ndarray,
    weights: np.ndarray,
    keys: np.ndarray,
    *,
    preset: Preset,
    n_samples: int,
) -> dict[str, np.ndarray]:
    pool, grid = numerics.noise.resampling.centred(residual), posterior.response.grid
    influence, noise = posterior.response.influence(weights), np.full(len(keys), np.nan)
    for row in np.flatnonzero(posterior.valid):
        own, rows = _stream_keys(keys[[row]], np.arange(n_samples))[0], np.full(n_samples, row)
        noise[row] = _noise(preset, pool, rows, own, grid, influence[row].copy()).var()
    found = posterior.variances(weights) | {"noise": noise}
    return {"variance": np.column_stack([found[name] for name in SOURCES])}


class _Inputs(NamedTuple, Generic[T]):
    residual: T | None
    record: T | None
    record_error: T | None
    weights: T | None
    keys: T


@dataclass(frozen=True)
class _Sampler:
    sources: frozenset[str]
    preset: Preset

    def __call__(
        self, posterior: Posterior, inputs: _Inputs[np.ndarray], samples: np.ndarray
    ) -> dict[str, np.ndarray]:
        if not posterior.valid.any():  # absent members cost nothing
            return {"drawn": np.array(np.nan)}
        noise_keys, keys = _stream_keys(inputs.keys, samples)
        normals = numerics.noise.streams.normal(keys, len(posterior.sources))
        record, total = inputs.record, posterior.path(posterior.draw(normals, self.sources))
        if record is not None and inputs.record_error is not None:
            record = _drawn_record(record, inputs.record_error, total, posterior)
        response, groups = posterior.response, by_series(samples)
        if inputs.residual is not None:
            pool = numerics.noise.resampling.centred(inputs.residual[groups.first])
            total += response.warming(
                _noise(self.preset, pool, groups.group, noise_keys, response.grid)
            )
        if inputs.record is not None and record is not None:
            departure = inputs.record[groups.first] - posterior.mean_path(groups.first)
            variances = noise_variances(departure, response.grid)[groups.group]
            total = _follow_record(record, total, posterior, variances)
        return {"drawn": total if inputs.weights is None else np.vecdot(total, inputs.weights)}
