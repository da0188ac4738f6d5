"""Fit a response model: how does a series answer to forcing?"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Literal

import xarray as xr

from xclimmem.core.containers import series_of
from xclimmem.core.missing import screened
from xclimmem.core.series import Deseasonalize
from xclimmem.core.time.axis import Period, TimeAxis, along, as_period
from xclimmem.core.units import without_fahrenheit
from xclimmem.forcing import reading as forcings
from xclimmem.forcing.extension import extend_forcing
from xclimmem.forcing.parts import agents
from xclimmem.forcing.reading import COMPONENT, Forcing
from xclimmem.forcing.steps import positions
from xclimmem.response.drivers import HISTORY, HISTORY_YEAR
from xclimmem.response.fitting import Fitting, Record
from xclimmem.response.kernels import kernel_named
from xclimmem.response.model import finish, given_parameters, names_in
from xclimmem.response.parameters import Number
from xclimmem.response.pooling import pooled
from xclimmem.response.presets import preset_named
from xclimmem.response.prior import priors
from xclimmem.response.prior.terms import is_natural
from xclimmem.response.prior.update import Updating
from xclimmem.response.record.eemd_trends import TrendOnTrend
from xclimmem.response.record.least_squares import LeastSquares

Prior = Literal["auto"] | xr.Dataset | None

_LAG_YEARS = 2


def fit(
    x: xr.DataArray,
    forcing: Forcing,
    *,
    prior: Prior = "auto",
    kernel: str | None = None,
    period: Period | None = None,
    pool: str | None = None,
    global_record: xr.DataArray | xr.Dataset | None = None,
    q: Number | None = None,
    trend: Literal["regression", "eemd"] = "regression",
    preset: str | None = None,
    components: Sequence[str] | None = None,
    memory_length: Number | None = None,
    deseasonalize: Deseasonalize | None = None,
    trials: int = 100,
    noise: float = 0.2,
    seed: int = 0,
    dim: str = "time",
) -> xr.Dataset:
    r"""Fit each series' response to radiative forcing.

    A temperature record updates a prior that was learned from climate models. A fit to the record
    alone regresses its direct response on the forcing, :math:`\varepsilon = a F + b`. Either runs
    from 1850 on the forcing's own history, so a record that starts later still gives warming
    above 1850–1900. Values before 1850 are not used, and °F becomes °C.

    Parameters
    ----------
    forcing
        In W m-2, from 1850 to the end of the fit: a DataArray for one sensitivity, or a Dataset
        for one for each component. One that ends up to two years early goes on along its trend.
    prior
        ``"auto"`` is the learned prior for temperature. It is the record alone for other
        variables, under the preset, and with ``q``, ``memory_length``, ``trend="eemd"`` or
        components that overlap, which belong to that fit. ``None`` is the record alone. A Dataset
        is the result of ``fit_prior``.
    kernel
        ``"fism"``, ``"febe"`` or ``"boxes"``. By default that of the prior or the preset, which is
        otherwise ``"fism"``.
    period
        The years to fit. Nothing outside them is used, except under the preset, where they limit
        only the regression.
    pool
        A dimension along which the series are estimates of one record, such as HadCRUT's
        ``"realization"``. There is then one fit, whose range holds their spread.
    global_record
        The global mean temperature of the same run or world, which informs regions and cells.
    q
        For all series or by label. By default each series' own, from ``memory.dfa``.
    trend
        ``"eemd"`` fits the EEMD trend of the direct response to that of the (first) forcing, as
        Yuan et al. (2022) do, with ``trials``, ``noise`` and ``seed`` as in ``memory.eemd``.
    preset
        ``"yuan2022"``: the record alone, anthropogenic forcing, 1901–2000, a fixed seasonal cycle,
        the pure power law, and in projections a cut-off at 100 years and shuffled residuals.
    components
        The Dataset's variables to fit; ``anthropogenic`` and ``natural`` by default.
    memory_length
        In years: the kernel's :math:`\tau`, or the preset's cut-off. May be ``np.inf``.

    Returns
    -------
    Dataset
        The kernel's ``q``, with ``q_error``, and ``memory_length``; ``sensitivity`` (:math:`a`,
        which belongs to the time step), its standard error at that q, ``sensitivity_error``, and
        its 95% interval, ``sensitivity_lower`` and ``sensitivity_upper``; ``offset`` (:math:`b`);
        the ``direct_response`` and its ``residual``; ``warming``, the record above 1850–1900;
        ``forcing_history``; ``status``. Under a prior, the response is the ``coefficient`` of each
        ``term``, with their ``covariance``, and :math:`a F + b` is the line that comes closest to
        it; ``narrowing`` says how much of the prior's spread of TCR the record removed.

    Examples
    --------
    >>> years = np.arange(1850, 2021)
    >>> erf = xr.DataArray(2.5 * ((years - 1850) / 170) ** 3, {"time": years})
    >>> tas = (0.5 * erf + np.random.default_rng(0).normal(0, 0.1, 171)).assign_attrs(units="K")
    >>> fit = tas.fism.fit(erf)
    >>> fit.attrs["fitting"], bool(0 < fit.narrowing < 1)
    ('prior', True)
    """
    chosen = preset_named(preset)
    if trend not in ("regression", "eemd"):
        raise ValueError(f'trend must be "regression" or "eemd", not {trend!r}.')
    period = chosen.period if period is None else period
    deseasonalize = chosen.deseasonalize if deseasonalize is None else deseasonalize
    x = forcings.with_scenario(without_fahrenheit(x), forcing)
    forcing = _reaching(forcing, TimeAxis.of(x, dim), period)
    stacked = chosen_components(forcing, components, preset)
    eemd = TrendOnTrend(trials, noise) if trend == "eemd" else None
    alone = {"q": q, "memory_length": memory_length, "trend": eemd, "preset": preset}
    alone["components that overlap"] = _overlap(stacked)
    learned = _prior(prior, kernel, [n for n, v in alone.items() if v is not None], x, stacked)
    read = partial(Record.of, dim=dim, period=period, deseasonalize=deseasonalize)
    fitting: Fitting
    if learned is not None:
        fitting = Updating(learned)
        if global_record is not None:
            world = read(_global_mean(global_record, x, dim), fitting=fitting)
            forcings.check_scenario(stacked, world.x, world.period[1])
            own = pool if pool in world.x.dims else None
            fitting = Updating(learned, pooled(fitting, own, world, forcing, stacked))
    elif global_record is None:
        kind = kernel_named(kernel or chosen.kernel)
        given = given_parameters(kind, q=q, memory_length=memory_length)
        fitting = LeastSquares(kind, given, chosen.at_rest, eemd, seed)
    else:
        raise ValueError(
            "global_record informs a prior, and this fit is to the record alone.\n"
            "Fit a temperature, with no preset, q, memory_length or trend."
        )
    record = read(x, fitting=fitting)
    forcings.check_scenario(stacked, record.x, record.period[1])
    model = pooled(fitting, pool, record, forcing, stacked)
    history = record.reader.history(stacked)
    model = model.assign({HISTORY: history.variable, HISTORY_YEAR: history[HISTORY_YEAR].variable})
    single = isinstance(forcing, xr.DataArray) and COMPONENT not in forcing.dims
    more = dict(fitting.settings(forcing)) | ({} if pool is None else {"pool": pool})
    if single and forcing.name is not None:
        more["forcing"] = str(forcing.name)
    return finish(
        model.squeeze(COMPONENT, drop=True) if single else model,
        fitting.kind,
        preset=preset,
        step=record.axis.step,
        time_dimension=dim,
        period=record.period,
        deseasonalize=deseasonalize,
        scenario_from="record" if "scenario" in x.coords else "forcing",
        **more,
    )


def chosen_components(
    forcing: Forcing, components: Sequence[str] | None, preset: str | None = None
) -> xr.DataArray:
    """The forcing's components that a fit takes, along ``component``."""
    names = [components] if isinstance(components, str) else components
    if names is None and isinstance(forcing, xr.Dataset):
        only = len(forcing.data_vars) == 1
        names = [*map(str, forcing.data_vars)] if only else preset_named(preset).components
    return forcings.components_of(forcing, names)


def _reaching(forcing: Forcing, axis: TimeAxis, period: Period | None) -> Forcing:
    """Continue a forcing that ends just before the record, as published ones do."""
    if axis.dim not in getattr(along(forcing, axis.dim), "indexes", ()):
        return forcing
    last = min(axis.span[1], axis.span[1] if period is None else as_period(period, "period")[1])
    lag = last - positions(along(forcing, axis.dim), axis.dim)[0].max() // 1
    if not 0 < lag <= _LAG_YEARS:
        return forcing
    return extend_forcing(forcing, "trend", end=last)  # type: ignore[type-var]


def _overlap(components: xr.DataArray) -> str | None:
    """An agent that two components share, and that a prior's sum of them would count twice."""
    shared = (a & b for a, b in combinations(map(agents, names_in(components)), 2))
    return min(frozenset().union(*shared), default=None)


def _prior(
    prior: Prior, kernel: str | None, alone: list[str], x: xr.DataArray, components: xr.DataArray
) -> xr.Dataset | None:
    """The prior to update, if any. ``alone`` names given options that fit the record alone."""
    if isinstance(prior, str) and prior == "auto":
        name = kernel_named(kernel or preset_named(None).kernel).name
        human = not all(map(is_natural, names_in(components)))
        applies = not alone and human and priors.is_temperature(x) and priors.is_shipped(name)
        return priors.shipped(name) if applies else None
    if prior is None:
        return None
    if not isinstance(prior, xr.Dataset):
        raise ValueError(f'prior must be "auto", None or the result of fit_prior, not {prior!r}.')
    prior = priors.require_prior(prior)
    if alone or kernel not in (None, prior.attrs["kernel"]):
        raise ValueError(
            f"a prior brings its own kernel, here {prior.attrs['kernel']!r}, and adds up the "
            f"forcing, so it cannot take {(alone or ['another kernel'])[0]}.\n"
            "Leave that out, or pass prior=None."
        )
    return prior


def _global_mean(given: xr.DataArray | xr.Dataset, x: xr.DataArray, dim: str) -> xr.DataArray:
    """The global record, without the place that it was selected by, and in the run's scenario."""
    world = without_fahrenheit(screened(series_of(along(given, dim), dim=dim), dim))
    if not priors.is_temperature(world):
        raise ValueError(
            f"global_record must be a temperature, but its units are {world.attrs.get('units')!r}."
        )
    world = world.drop_vars([n for n, c in world.coords.items() if not c.ndim and n != "scenario"])
    if "scenario" in x.coords and not x.scenario.ndim and "scenario" not in world.coords:
        world = world.assign_coords(scenario=x.scenario.variable)
    return world
