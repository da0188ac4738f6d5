"""Do once what several series, or several tiles, have in common."""

import functools
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

import numpy as np

Result = TypeVar("Result")


class Groups(NamedTuple):
    """The ``first`` row of each group of equal rows, and each row's group.

    Groups are numbered in the order of their first rows.
    """

    first: np.ndarray
    group: np.ndarray

    def rows(self) -> list[np.ndarray | slice]:
        """Each group's rows."""
        if len(self.first) == 1:
            return [slice(None)]
        order = np.argsort(self.group, kind="stable")
        return [*np.split(order, np.cumsum(np.bincount(self.group))[:-1])]

    def expand(self, values: np.ndarray) -> np.ndarray:
        """One value for each group as one for each row, or as one that broadcasts."""
        # If each row is a group of its own, their numbering makes group i row i.
        return values if len(self.first) in (1, len(self.group)) else values[self.group]


def is_broadcast(rows: np.ndarray) -> bool:
    """Whether all rows are one row in memory, as an argument is that every series shares."""
    return rows.strides[0] == 0


def unbroadcast(rows: np.ndarray) -> np.ndarray:
    """The rows, or only the first if that is `is_broadcast` to all."""
    return rows[:1] if is_broadcast(rows) else rows


def distinct(*arrays: np.ndarray) -> Groups:
    """Group the rows that are the same in each of these arrays."""
    own = np.arange(max(map(len, arrays)))
    varying = [a.reshape(len(a), -1).view(f"u{a.itemsize}") for a in arrays if not is_broadcast(a)]
    varying = [bits for bits in varying if (bits[-1] != bits[0]).any() or (bits != bits[0]).any()]
    if not varying:
        return Groups(own[:1], 0 * own)
    # A checksum proposes each row's match, and one that proves false leaves the row on its own.
    sums = sum(
        np.einsum("ij,j", bits, _factors(bits.shape[1])) * _factors(k + 1)[k]
        for k, bits in enumerate(varying)
    )
    _, first, group = np.unique(sums, return_index=True, return_inverse=True)
    match = first[group]
    later = np.flatnonzero(match != own)
    for bits in varying:
        false = later[(bits[later] != bits[match[later]]).any(axis=1)]
        match[false] = false
    return Groups(*np.unique(match, return_inverse=True))


def by_series(samples: np.ndarray) -> Groups:
    """Group a tile's rows by their sample numbers: a series' samples are consecutive rows."""
    first = np.r_[True, samples[1:] <= samples[:-1]]
    return Groups(np.flatnonzero(first), first.cumsum() - 1)


@functools.lru_cache(32)
def _factors(size: int) -> np.ndarray:
    return np.random.default_rng(0).bit_generator.random_raw(size) | np.uint64(1)


class _Frozen(NamedTuple):
    content: bytes
    dtype: np.dtype
    shape: tuple[int, ...]


def cached(size: int) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Keep a function's last results. Its array arguments count by their values."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        @functools.lru_cache(size)
        def by_value(*args: Hashable) -> Result:
            return function(
                *(
                    np.ndarray(a.shape, a.dtype, a.content) if isinstance(a, _Frozen) else a
                    for a in args
                )
            )

        @functools.wraps(function)
        def call(*args: Hashable | np.ndarray) -> Result:
            return by_value(
                *(
                    _Frozen(a.tobytes(), a.dtype, a.shape) if isinstance(a, np.ndarray) else a
                    for a in args
                )
            )

        return call

    return decorate
