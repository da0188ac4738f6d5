"""The arithmetic of `mixture.Updater`: leave out each series' gaps, and weigh each member.

A member's axes are turned until the record's information along them is tridiagonal. Whatever the
size of a series' noise, its posterior then takes one short recursion.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from xclimmem.numerics.bayes.matrices import LOWER, add_products, clear, stride_for, tridiagonalise
from xclimmem.numerics.bayes.mixture import Updated, Whole
from xclimmem.numerics.compiling import inner, kernel
from xclimmem.numerics.sharing import distinct
from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import WIDTH, greater, load, root, splat, store
from xclimmem.numerics.sums import add_multiple

_ITERATIONS = 4
# The rows that follow a member's axes. From `_ALONG` on they belong to one block of series.
_EXPECTED, _DIAGONAL, _BESIDE, _ALONG, _INVERSE, _RATIO, _SHIFT, _FOUND, _ROWS = range(9)
# What is `_FOUND` of a member. Its evidence later gives way to its weight.
_SCALE, _MISFIT, _VOLUME, _EVIDENCE = range(4)


class _Records(NamedTuple):
    """Series in the order of their gaps, with the sums that they would have if zeros were data."""

    order: np.ndarray
    pattern: np.ndarray
    known: np.ndarray
    weighted: np.ndarray
    seen: np.ndarray
    power: np.ndarray


class _Room(NamedTuple):
    """Matrices of lanes, and the gaps of one series with their Cholesky factor."""

    members: np.ndarray
    gram: np.ndarray
    seen: np.ndarray
    first: np.ndarray
    second: np.ndarray
    third: np.ndarray
    patterns: np.ndarray
    gaps: np.ndarray
    factor: np.ndarray
    own_gram: np.ndarray


def update(whole: Whole, values: np.ndarray) -> Updated:
    """The posterior of each row of ``values``."""
    known = np.ascontiguousarray(~np.isnan(values))
    values = np.where(
        known, values - np.take_along_axis(values, known.argmax(axis=1)[:, None], 1), 0
    )
    known[~known.any(axis=1)] = True
    pattern, weighted = distinct(np.packbits(known, axis=1)).group, values @ whole.precision
    sums = weighted, values @ whole.weighted, np.vecdot(values, weighted)
    records = _Records(np.argsort(pattern, kind="stable"), pattern, known, *sums)

    (n_members, n_axes, n_all), n_terms = whole.axes.shape, whole.unseen.shape[1]
    stride, n_gaps = stride_for(n_all), known.shape[1] - known.sum(axis=1).min()
    members = lanes.zeros(n_members * (n_axes + _ROWS) * stride).reshape(n_members, -1)
    matrices = lanes.zeros(5 * max(stride, n_members) * stride).reshape(5, -1)
    gaps = np.empty(n_gaps, np.int64), np.empty((n_gaps + 1, n_gaps + n_all))
    room = _Room._make(
        [members, *matrices, np.full(WIDTH + 1, -1), *gaps, np.empty((n_all, n_all))]
    )
    shapes = (n_terms,), (n_terms, n_terms), (), (n_members - 1,), ()
    out = Updated(*(np.empty((len(values), *shape)) for shape in shapes))
    _update(whole, records, room, stride, out)
    return out


@kernel
def _update(whole: Whole, records: _Records, room: _Room, stride: int, out: Updated) -> None:
    n_series, n_gaps = len(records.order), 0
    for first in range(0, n_series, WIDTH):
        rows, fresh = records.order[first : first + WIDTH], False
        for lane in range(WIDTH):
            row = rows[lane if lane < len(rows) else -1]
            if records.pattern[row] != room.patterns[WIDTH]:
                room.patterns[WIDTH] = records.pattern[row]
                n_gaps = _factorise_gaps(whole, records.known[row], room)
            if records.pattern[row] != room.patterns[lane]:
                room.patterns[lane], fresh = records.pattern[row], True
                for i in range(len(whole.gram)):
                    for j in range(len(whole.gram)):
                        room.gram[(i * stride + j) * WIDTH + lane] = room.own_gram[i, j]
            _leave_out(records, row, n_gaps, room, lane)
        for member in range(len(whole.axes)):
            if fresh:
                _turn(whole, member, room, stride)
            _fit(whole, member, room, stride)
        for lane in range(len(rows)):
            _weigh(whole, room, stride, lane, rows[lane], out)
        _combine(whole, room, stride, rows, out)


@inner
def _factorise_gaps(whole: Whole, known: np.ndarray, room: _Room) -> int:
    """Leaving a step out is giving it a free term of its own. Eliminate those, and count them."""
    gaps, factor, gram, n = room.gaps, room.factor, room.own_gram, 0
    for t in range(len(known)):
        if not known[t]:
            gaps[n], n = t, n + 1
    for i in range(len(gram)):
        for j in range(len(gram)):
            gram[i, j] = whole.gram[i, j]
    for i in range(n):
        row = factor[i, i : n + len(gram)]
        for j in range(i, n + len(gram)):
            row[j - i] = (
                whole.precision[gaps[i], gaps[j]] if j < n else whole.weighted[gaps[i], j - n]
            )
        for k in range(i):
            add_multiple(row, -factor[k, i], factor[k, i:])
        scale = 1 / math.sqrt(row[0])
        for j in range(len(row)):
            row[j] *= scale
        for j in range(len(gram)):
            add_multiple(gram[j], -factor[i, n + j], factor[i, n:])
    return n


@inner
def _leave_out(records: _Records, row: int, n: int, room: _Room, lane: int) -> None:
    """Put in a lane one series' products with the columns, its power and its degrees of freedom."""
    n_all, power = records.seen.shape[1], records.power[row]
    sums = room.factor[-1, : n + n_all]
    for j in range(len(sums)):
        sums[j] = records.weighted[row, room.gaps[j]] if j < n else records.seen[row, j - n]
    for i in range(n):
        lost = sums[i] / room.factor[i, i]
        power -= lost * lost
        add_multiple(sums[i:], -lost, room.factor[i, i:])
    for j in range(n_all):
        room.seen[j * WIDTH + lane] = sums[n + j]
    room.seen[n_all * WIDTH + lane] = power
    room.seen[(n_all + 1) * WIDTH + lane] = records.known.shape[1] - n - 1


@inner
def _turn(whole: Whole, member: int, room: _Room, stride: int) -> None:
    """All that depends only on the member and the gaps."""
    n, n_all, own = whole.axes.shape[1], whole.axes.shape[2], room.members[member]
    axes, half, signal = room.first, room.second, room.third
    for j in range(n_all):
        expected = splat(0.0)
        for i in range(n_all):
            expected = expected + load(room.gram, j * stride + i) * splat(whole.mean[member, i])
        store(own, (n + _EXPECTED) * stride + j, expected)
        for i in range(n):
            store(own, i * stride + j, splat(whole.axes[member, i, j]))
            store(axes, j * stride + i, splat(whole.axes[member, i, j]))
    clear(half, n_all * stride)
    clear(signal, n * stride)
    add_products(half, room.gram, axes, n_all, n, n_all, stride)
    add_products(signal, half, axes, n, LOWER, n_all, stride)
    tridiagonalise(signal, n, own, n_all, stride, half)
    per_noise = splat(1 / whole.noise_factor[member])
    for i in range(n):
        store(own, (n + _DIAGONAL) * stride + i, load(signal, i * stride + i) * per_noise)
        beside = load(signal, i * stride + i - 1) if i else splat(0.0)
        store(own, (n + _BESIDE) * stride + i, beside * per_noise)


@inner
def _fit(whole: Whole, member: int, room: _Room, stride: int) -> None:
    """Find the likeliest scale of the noise's variance, by MacKay's fixed point."""
    n, n_all, own = whole.axes.shape[1], whole.axes.shape[2], room.members[member]
    per_noise, dof = splat(1 / whole.noise_factor[member]), splat(whole.noise_dof[member])
    squares, zero, one = load(room.seen, n_all), splat(0.0), splat(1.0)
    for j in range(n_all):
        apart = load(room.seen, j) - load(own, (n + _EXPECTED) * stride + j)
        squares = squares - splat(whole.mean[member, j]) * (apart + load(room.seen, j))
        store(room.first, j, apart * per_noise)
    for i in range(n):
        along = zero
        for j in range(n_all):
            along = along + load(own, i * stride + j) * load(room.first, j)
        store(own, (n + _ALONG) * stride + i, along)
    squares, scale, fitted = squares * per_noise, one, zero
    for iteration in range(_ITERATIONS + 1):
        fitted, size, trace = _solve(own, n, stride, scale)
        if iteration < _ITERATIONS:
            left = greater(squares - fitted - scale * size, zero)
            scale = (dof + left) / (dof + load(room.seen, n_all + 1) - splat(n) + scale * trace)
    volume = one
    for i in range(n):
        volume = volume * root(scale * load(own, (n + _INVERSE) * stride + i))
    store(own, (n + _FOUND) * stride + _SCALE, scale)
    store(own, (n + _FOUND) * stride + _MISFIT, (squares - fitted) / scale)
    store(own, (n + _FOUND) * stride + _VOLUME, volume)


@inner
def _solve(own: np.ndarray, n: int, stride: int, scale: Any) -> tuple[Any, Any, Any]:
    """Solve ``(signal + scale) shift = along``.

    Returns ``along @ shift``, ``shift @ shift`` and the trace of the matrix's inverse.
    """
    inverse = rest = rise = fitted = trace = size = shift = splat(0.0)
    for i in range(n * stride, n * stride + n):
        beside = load(own, i + _BESIDE * stride)
        ratio = beside * inverse
        inverse = splat(1.0) / (load(own, i + _DIAGONAL * stride) + scale - ratio * beside)
        rest, rise = (
            load(own, i + _ALONG * stride) - ratio * rest,
            splat(1.0) + ratio * ratio * rise,
        )
        fitted, trace = fitted + rest * rest * inverse, trace + rise * inverse
        store(own, i + _INVERSE * stride, inverse)
        store(own, i + _RATIO * stride, ratio)
        store(own, i + _SHIFT * stride, rest * inverse)
    for i in range(n * stride + n - 1, n * stride - 1, -1):
        shift = load(own, i + _SHIFT * stride) - shift
        store(own, i + _SHIFT * stride, shift)
        size, shift = size + shift * shift, shift * load(own, i + _RATIO * stride)
    return fitted, size, trace


@inner
def _weigh(whole: Whole, room: _Room, stride: int, lane: int, row: int, out: Updated) -> None:
    """Each member's evidence, with the scale integrated out by Laplace's method, and its weight."""
    n_own, found = len(whole.axes) - 1, room.members
    at = (whole.axes.shape[1] + _FOUND) * stride * WIDTH + lane
    n, evidence = room.seen[(whole.axes.shape[2] + 1) * WIDTH + lane], at + _EVIDENCE * WIDTH
    best, total, factor = -math.inf, 0.0, 0.0
    for m in range(n_own + 1):
        scale, dof = found[m, at + _SCALE * WIDTH], whole.noise_dof[m]
        cost = found[m, at + _MISFIT * WIDTH] + dof / scale + (dof + n) * math.log(scale)
        cost += n * math.log(whole.noise_factor[m]) + math.log(dof + n)
        found[m, evidence] = (
            whole.log_weight[m] + math.log(found[m, at + _VOLUME * WIDTH]) - cost / 2
        )
        best = found[m, evidence] if m < n_own and found[m, evidence] > best else best
    for m in range(n_own):
        found[m, evidence] = math.exp(found[m, evidence] - best)
        total += found[m, evidence]
    for m in range(n_own):
        out.weight[row, m] = found[m, evidence] = found[m, evidence] / total
        factor += found[m, evidence] * found[m, at + _SCALE * WIDTH] * whole.noise_factor[m]
    out.noise_factor[row], out.doubt[row] = factor, found[n_own, evidence] - best - math.log(total)


@inner
def _combine(whole: Whole, room: _Room, stride: int, rows: np.ndarray, out: Updated) -> None:
    """The mixture's mean, and its covariance: that within the members and that between them."""
    n_own, n, n_terms = len(whole.axes) - 1, whole.axes.shape[1], out.mean.shape[1]
    covariance, roots, means, mean = room.first, room.second, room.third, room.seen
    found, zero = (n + _FOUND) * stride, splat(0.0)
    clear(covariance, n_terms * stride)
    clear(mean, n_terms)
    for m in range(n_own):
        own = room.members[m]
        weight = load(own, found + _EVIDENCE)
        for i in range(n):
            variance = weight * load(own, found + _SCALE) * load(own, (n + _INVERSE) * stride + i)
            store(own, (n + _ALONG) * stride + i, root(variance))
        for j in range(n_terms):
            rest, moved = zero, splat(whole.mean[m, j])
            for i in range(n):
                axis, at = load(own, i * stride + j), n * stride + i
                rest = axis - load(own, at + _RATIO * stride) * rest
                moved = moved + axis * load(own, at + _SHIFT * stride)
                store(roots, i * stride + j, rest * load(own, at + _ALONG * stride))
            store(means, m * stride + j, moved)
            store(mean, j, load(mean, j) + weight * moved)
            for i in range(j + 1):
                unseen = weight * splat(whole.unseen[m, j, i])
                store(covariance, j * stride + i, load(covariance, j * stride + i) + unseen)
        add_products(covariance, roots, roots, n_terms, LOWER, n, stride)
    for m in range(n_own):
        size = root(load(room.members[m], found + _EVIDENCE))
        for j in range(n_terms):
            store(means, m * stride + j, size * (load(means, m * stride + j) - load(mean, j)))
    add_products(covariance, means, means, n_terms, LOWER, n_own, stride)
    for lane in range(len(rows)):
        own = out.covariance[rows[lane]]
        for j in range(n_terms):
            out.mean[rows[lane], j] = mean[j * WIDTH + lane]
            for i in range(j + 1):
                own[i, j] = own[j, i] = covariance[(j * stride + i) * WIDTH + lane]
