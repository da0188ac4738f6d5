"""Decompose complete series, with either engine: once, or over noisy trials."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Literal, NamedTuple

import numpy as np

from xclimmem import numerics
from xclimmem.core.lazy.apply import require_memory
from xclimmem.core.options import option

Engine = Literal["numba", "pyemd"]

LEAST_STEPS = 8
# By then, what is left of the added noise is a hundredth of one draw.
MOST_TRIALS = 10_000

_NO_KEY = np.uint64(0)
_PAIRS_AT_ONCE = 16


class Decomposition(NamedTuple):
    """``modes`` as (…, mode, step), and the ``trend`` that they leave as (…, step)."""

    modes: np.ndarray
    trend: np.ndarray

    @classmethod
    def zeros(cls, like: np.ndarray, n_modes: int) -> "Decomposition":
        """Zeros, in which to sum the decompositions of (series, step) values."""
        return cls(np.zeros((len(like), n_modes, like.shape[1])), np.zeros(like.shape))


def count_modes(n_steps: int) -> int:
    """``floor(log2 N) - 1``."""
    return int(n_steps).bit_length() - 2


def count_pairs(trials: int, noise: float) -> int:
    """Check the options of an ensemble, and count its pairs of trials."""
    if not isinstance(trials, Integral) or trials < 1:
        raise ValueError(f"trials must be a positive whole number, not {trials!r}.")
    if trials > MOST_TRIALS:
        raise ValueError(
            f"{trials:,} trials are more than the limit of {MOST_TRIALS:,}.\n"
            f"A few hundred are enough, as in {option('trials', 400)}."
        )
    if not isinstance(noise, Real) or not 0 <= float(noise) < np.inf:
        raise ValueError(
            f"noise is a share of the standard deviation, as in {option('noise', 0.2)}; "
            f"got {noise!r}."
        )
    return (trials + 1) // 2


@dataclass(frozen=True)
class Sifter:
    """An engine, and the pairs of noisy trials to average over; no pairs is plain EMD.

    With `adaptive`, the trials are averaged anew for each mode, which is CEEMDAN.
    """

    engine: Engine = "numba"
    options: dict[str, object] = field(default_factory=dict)
    pairs: int = 0
    noise: float = 0.0
    adaptive: bool = False

    def __post_init__(self) -> None:
        if self.engine not in ("numba", "pyemd"):
            raise ValueError(f'engine must be "numba" or "pyemd", not {self.engine!r}.')
        if self.engine == "pyemd":
            _check_pyemd(self.options)
        elif self.options:
            raise ValueError(
                f"unknown options {list(self.options)}.\n"
                f"If they are meant for EMD-signal, add {option('engine', 'pyemd')}."
            )

    def __call__(
        self, values: np.ndarray, key: np.uint64 = _NO_KEY, keep_modes: bool = True
    ) -> Decomposition:
        """Decompose any number of series along the last axis. All get the noise of this key."""
        *shape, n = values.shape
        rows, kept = values.reshape(-1, n), count_modes(n) if keep_modes else 0
        mean = rows.mean(axis=1, keepdims=True)
        centred, unit = rows - mean, np.ones((len(rows), 1))
        if self.engine == "pyemd":  # its thresholds are absolute
            varies = np.ptp(rows, axis=1) > 0
            unit[varies] = centred[varies].std(axis=1, keepdims=True)
            centred /= unit
        if n < LEAST_STEPS:
            modes, trend = Decomposition.zeros(rows, kept).modes, centred
        elif not self.pairs:
            modes, trend = self._emd(centred, count_modes(n), kept)
        else:
            average = self._ceemdan if self.adaptive else self._eemd
            modes, trend = average(centred, key, kept)
        if self.engine == "pyemd":
            modes, trend = modes * unit[:, None], trend * unit
        trend += mean
        return Decomposition(modes.reshape(*shape, kept, n), trend.reshape(values.shape))

    def _emd(self, values: np.ndarray, n_modes: int, kept: int) -> Decomposition:
        split = Decomposition(
            np.empty((len(values), kept, values.shape[1])), np.empty(values.shape)
        )
        self._sift(values[:, None], n_modes, split, add=False)
        return split

    def _eemd(self, values: np.ndarray, key: np.uint64, kept: int) -> Decomposition:
        total, n = Decomposition.zeros(values, kept), values.shape[1]
        sizes = values.std(axis=1) * (np.ptp(values, axis=1) > 0)
        for draws in self._draws(key, n):
            self._add_trials(values, sizes, draws, count_modes(n), total)
        return Decomposition(*(part / (2 * self.pairs) for part in total))

    def _ceemdan(self, values: np.ndarray, key: np.uint64, kept: int) -> Decomposition:
        """Each stage adds the noise's own next mode to what is left, and keeps the local mean."""
        modes, rest, n = Decomposition.zeros(values, kept).modes, values.copy(), values.shape[1]
        require_memory(2 * 8 * self.pairs * n)
        noises = list(self._draws(key, n))
        for stage in range(count_modes(n)):
            active = self._emd(rest, 1, 1).modes.any(axis=(1, 2))
            if not active.any():
                break
            left = rest[active]
            total, sizes = Decomposition.zeros(left, 0), left.std(axis=1)
            for noise in noises:
                found, noise[:] = self._emd(noise, 1, 1)
                draws = found[:, 0]
                if stage == 0:
                    draws /= draws.std(axis=1, keepdims=True).clip(np.finfo(float).tiny)
                self._add_trials(left, sizes, draws, 1, total)
            rest[active] = total.trend / (2 * self.pairs)
            if kept:
                modes[active, stage] = left - rest[active]
        return Decomposition(modes, rest)

    def _draws(self, key: np.uint64, n: int) -> Iterator[np.ndarray]:
        streams = numerics.noise.streams
        keys = streams.derive(key, np.arange(self.pairs))
        for first in range(0, self.pairs, _PAIRS_AT_ONCE):
            yield streams.normal(keys[first : first + _PAIRS_AT_ONCE], n)

    def _add_trials(
        self,
        values: np.ndarray,
        sizes: np.ndarray,
        draws: np.ndarray,
        n_modes: int,
        total: Decomposition,
    ) -> None:
        """Sift each series with each draw added and subtracted, at a share of its size."""
        signed = np.stack([draws, -draws], axis=1).reshape(1, -1, draws.shape[1])
        for row, size in enumerate(sizes):
            trials = self.noise * size * signed
            trials += values[row]
            self._sift(
                trials, n_modes, Decomposition(*(part[row : row + 1] for part in total)), add=True
            )

    def _sift(self, trials: np.ndarray, n_modes: int, total: Decomposition, *, add: bool) -> None:
        if self.engine == "pyemd":
            if not add:
                total.modes[:], total.trend[:] = 0, 0
            _sift_with_pyemd(trials, n_modes, total, self.options)
        else:
            from xclimmem.numerics.simd.sifting import sift

            sift(trials, n_modes, *total, add=add)


def _sift_with_pyemd(
    trials: np.ndarray, n_modes: int, total: Decomposition, options: dict[str, object]
) -> None:
    from PyEMD import EMD

    # Its EEMD class repeats noise between processes and has no trend, so only EMD is used.
    for row, trial in np.ndindex(trials.shape[:2]):
        sifter = EMD(**options)
        sifter.emd(trials[row, trial], max_imf=n_modes)
        found, rest = sifter.get_imfs_and_residue()
        total.modes[row, : len(found)] += found[: total.modes.shape[1]]
        total.trend[row] += rest


def _check_pyemd(options: dict[str, object]) -> None:
    """EMD-signal ignores a misspelt option, and finds a bad value only once it sifts."""
    from PyEMD import EMD

    known = sorted(set(vars(EMD())) - {"imfs", "residue"})
    if unknown := [name for name in options if name not in known]:
        raise ValueError(f"EMD-signal has no options {unknown}; it has {known}.")
    for name in ("FIXE", "FIXE_H", "MAX_ITERATION"):
        if isinstance(sifts := options.get(name), Real) and not float(sifts) <= MOST_TRIALS:
            raise ValueError(f"{name} is {sifts:,}, and the limit is {MOST_TRIALS:,} sifts.")
    try:
        EMD(**options).emd(np.sin(np.arange(40.0)), max_imf=1)
    except (AssertionError, TypeError, ValueError) as error:
        raise ValueError(f"EMD-signal refuses the options {options}: {error}") from error
