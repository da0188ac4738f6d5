"""Join an array's chunks along time in bounded memory.

No series is whole until every chunk along time has been read. A cluster keeps those chunks on its
workers' disks. Dask's local schedulers would keep them all in memory, so there they wait in
temporary files.
"""

import math
import os
import sys
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, cast

import dask
import dask.array
import numpy as np
from dask.array.core import normalize_chunks, slices_from_chunks
from dask.array.rechunk import old_to_new
from dask.base import get_scheduler, tokenize
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Task, TaskRef

# The most that may wait in memory for one group of series.
_WAITING_BYTES = 256 * 2**20
# Dask first merges small chunks up to this size, and a worker holds several copies of each.
_MERGED_BYTES = 32 * 2**20
# From so many chunks on, a cluster is told to rechunk peer to peer (P2P). Dask would choose that
# only if each run had many chunks, and its other method takes a minute to plan thousands of runs.
_MANY_CHUNKS = 2000

Slices = tuple[slice, ...]


def join(array: dask.array.Array, sizes: Sequence[int]) -> dask.array.Array:
    """Rechunk to these sizes, where -1 makes an axis whole. ``array.rechunk.method`` wins."""
    chunks = normalize_chunks(tuple(sizes), array.shape)
    together = map(max, zip(array.chunksize, (max(c) for c in chunks), strict=True))
    large = array.itemsize * math.prod(together) > _WAITING_BYTES
    joins = any(len(old) > len(new) for old, new in zip(array.chunks, chunks, strict=True))
    # Left to itself, Dask takes P2P wherever a client is alive, and only a cluster can run that.
    method = dask.config.get("array.rechunk.method", None)
    if joins and not method and array.nbytes > _WAITING_BYTES:
        if _on_a_cluster():
            many = large or math.prod(map(len, chunks)) > _MANY_CHUNKS
            return array.rechunk(
                chunks, block_size_limit=_MERGED_BYTES, method="p2p" if many else None
            )
        if large and array.dtype.kind in "iuf" and _in_this_process():
            return _through_files(array, chunks)
    return array.rechunk(chunks, block_size_limit=_MERGED_BYTES, method=method or "tasks")


def is_lost_join(error: Exception) -> bool:
    """Whether Dask lost track of a join, as it can when a worker dies. The class is not public."""
    return any(kind.__name__ == "P2PConsistencyError" for kind in type(error).__mro__)


def _on_a_cluster() -> bool:
    """Whether a client is the chosen scheduler. One may be alive while threads are chosen."""
    if "distributed" not in sys.modules:  # slow to import
        return False
    from distributed import Client

    return isinstance(getattr(get_scheduler(), "__self__", None), Client)


def _in_this_process() -> bool:
    return dask.config.get("scheduler", None) not in ("processes", "multiprocessing")


def _through_files(array: dask.array.Array, chunks: Any) -> dask.array.Array:
    """One task for each old chunk, which writes its parts, and one for each new, which reads."""
    token = tokenize(array, chunks)
    parked, joined = f"park-{token}", f"join_from_files-{token}"
    overlaps = old_to_new(array.chunks, chunks)
    cuts: dict[tuple[int, ...], list[Slices]] = defaultdict(list)
    graph: dict[Any, Any] = {}
    for new in product(*(range(len(c)) for c in chunks)):
        along = [axis[i] for axis, i in zip(overlaps, new, strict=True)]
        keys, numbers = [], []
        for overlap in product(*along):
            old, cut = zip(*overlap, strict=True)
            keys.append(TaskRef((parked, *old)))
            numbers.append(len(cuts[old]))
            cuts[old].append(cut)
        lengths = [[cut.stop - cut.start for _, cut in axis] for axis in along]
        graph[joined, *new] = Task((joined, *new), _gather, array.dtype, lengths, numbers, *keys)
    for old, its_cuts in cuts.items():
        graph[parked, *old] = Task((parked, *old), _park, its_cuts, TaskRef((array.name, *old)))
    layers = HighLevelGraph.from_collections(joined, graph, [cast(Any, array)])
    return dask.array.Array(layers, joined, chunks, dtype=array.dtype)


class _Parked:
    """Arrays in a temporary file, which is removed when Dask lets go of this object."""

    def __init__(self, parts: Sequence[np.ndarray]) -> None:
        folder = dask.config.get("temporary-directory", None)
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(prefix="xclimmem-", dir=folder)
        self.path = Path(name)
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        self.layout = [(part.shape, part.dtype) for part in parts]
        self.offsets = np.cumsum([0, *(part.nbytes for part in parts)]).tolist()
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(np.ascontiguousarray(part).data for part in parts)
        except OSError as error:
            raise OSError(
                error.errno,
                f"{error.strerror}: chunks wait in {self.path.parent} while time is joined.\n"
                'Name a larger disk, as in dask.config.set(temporary_directory="/scratch").',
            ) from error

    def __getitem__(self, number: int) -> np.ndarray:
        shape, dtype = self.layout[number]
        values = np.fromfile(self.path, dtype, math.prod(shape), offset=self.offsets[number])
        return values.reshape(shape)

    # If a client is started after the graph was built, the values have to travel, not the path.
    def __reduce__(self) -> tuple[Any, ...]:
        return _Parked, ([self[number] for number in range(len(self.layout))],)

    def __sizeof__(self) -> int:
        return int(self.offsets[-1])


def _park(cuts: Sequence[Slices], block: np.ndarray) -> _Parked:
    block = np.asarray(block)
    # An ensemble's absent member is one NaN, broadcast, and only that one value is written.
    is_one_value = block.size and not any(block.strides)
    return _Parked([block.flat[:1] if is_one_value else block[cut] for cut in cuts])


def _gather(
    dtype: np.dtype, lengths: Sequence[Sequence[int]], numbers: Sequence[int], *sources: _Parked
) -> np.ndarray:
    shape, parts = [sum(axis) for axis in lengths], list(zip(sources, numbers, strict=True))
    if all(source.layout[number][0] == (1,) for source, number in parts):
        values = np.concatenate([source[number] for source, number in parts])
        if np.isnan(values).all():
            return np.broadcast_to(values[0], shape)
    block = np.empty(shape, dtype)
    for place, (source, number) in zip(slices_from_chunks(lengths), parts, strict=True):
        block[place] = source[number]
    return block
