"""Write a result as Zarr, netCDF or CSV, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import xarray as xr

import xclimmem as xm
from xclimmem.core.names import time_dim
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.time.steps import ANNUAL, MONTHLY
from xclimmem.io.store.files import whole_file
from xclimmem.io.tables.cells import guarded

# Gathering, encoding and writing each hold a copy, and a table's text is larger still.
_COPIES = {".nc": 3, ".csv": 10}
_HEADER_BYTES = 2**20


@dataclass(frozen=True)
class Destination:
    """Where a result goes. Making one checks the place, before any work is done."""

    address: str
    overwrite: bool
    suffixes: tuple[str, ...] = (".zarr", *_COPIES)

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Refuse an unknown format, and a place that is taken."""
        from fsspec import url_to_fs

        if self.suffix not in self.suffixes:
            *some, last = self.suffixes
            listed = f"{', '.join(some)} or {last}" if some else last
            raise ValueError(f"the output {self.address} must end in {listed}.")
        filesystem, path = url_to_fs(self.address)
        if filesystem.exists(path) and not self.overwrite:
            raise FileExistsError(f"{self.address} exists. Pass --overwrite to replace it.")
        if self.suffix != ".zarr" and filesystem.isdir(path):
            raise IsADirectoryError(f"{self.address} is a folder. Write to another place.")

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.address).suffix.lower()

    def part_of(self, result: xr.Dataset) -> xr.Dataset:
        """What a file holds of a result: for CSV, what fits in a table of its first variable."""
        import psutil

        shape = result[next(iter(result.data_vars))]
        size = result.nbytes
        if self.suffix == ".csv":
            result = result.drop_dims([dim for dim in result.dims if dim not in shape.dims])
            size = 8 * shape.size * len(result.variables)
        if _COPIES[self.suffix] * size > psutil.virtual_memory().available:
            raise ValueError(
                f"the result takes {size / 1e9:,.1f} GB, too much to gather in memory for a "
                f"{self.suffix} file. Write to .zarr, which goes chunk by chunk."
            )
        return result

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A path to write to, which takes this place if all goes well."""
        from fsspec import url_to_fs

        filesystem, path = url_to_fs(self.address)
        local = "local" in filesystem.protocol
        with TemporaryDirectory() as scratch:
            place = Path(path) if local else Path(scratch, f"result{self.suffix}")
            with whole_file(place) as draft:
                yield draft
                # Another run may have taken the place while this one computed.
                self.check()
            if not local:
                filesystem.put_file(os.fspath(place), path)

    def write_file(self, result: xr.Dataset) -> None:
        """Write a computed result as CSV or netCDF."""
        with self.draft() as draft:
            if self.suffix == ".csv":
                _table(result, time_dim(result) or "time").to_csv(draft, index=False)
            else:
                _write_netcdf(result, draft)


def _write_netcdf(result: xr.Dataset, path: Path) -> None:
    try:
        result.drop_encoding().to_netcdf(path, engine="netcdf4")
    except (OSError, RuntimeError):
        # The library calls a full disk "Permission denied" or "HDF error". Writing as much
        # ourselves raises the true cause.
        with path.open("ab") as file:
            file.write(bytes(result.nbytes + _HEADER_BYTES))
        raise


def rows(data: xr.Dataset) -> pd.DataFrame:
    """A row for each element, labels first, without the series that hold no values."""
    dims = data[next(iter(data.data_vars))].dims
    table = data.to_dataframe(dims).reset_index() if dims else data.expand_dims("_").to_dataframe()
    labels = list(dict.fromkeys([*dims, *data.coords]))
    present = table["status"] & int(xm.Flag.ALL_MISSING) == 0
    return table.loc[present, [*labels, *data.data_vars]].reset_index(drop=True)


def in_words(status: pd.Series) -> np.ndarray:
    return xm.explain(xr.DataArray(status.to_numpy())).values


def _table(result: xr.Dataset, dim: str) -> pd.DataFrame:
    def is_text(values: xr.DataArray) -> bool:
        return values.dtype.kind in "OUT" and all(isinstance(v, str) for v in values.values.flat)

    labels = {
        name: (values.dims, np.vectorize(guarded, [object])(values.values))
        for name, values in result.coords.items()
        if is_text(values)
    }
    if dim in result.dims and result[dim].dtype.kind in "MO":
        # The step, not the stamp: January may be stamped 1 February, and 30 February is no date.
        axis = TimeAxis.of(result, dim)
        years = axis.years[axis.slots]
        if axis.step == MONTHLY:
            months = (axis.first + axis.slots) % 12 + 1
            labels[dim] = ((dim,), [f"{y:04}-{m:02}" for y, m in zip(years, months, strict=True)])
        elif axis.step == ANNUAL:
            labels[dim] = ((dim,), years)
    table = rows(result.assign_coords(labels))
    table["status"] = in_words(table["status"])
    return table.rename(columns=lambda name: guarded(str(name)))
