"""The length that a netCDF-3 file should have. Its library reads a missing end as zeros."""

import math
from typing import IO

_TYPE_SIZES = (0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8)


def refuse_truncated(file: IO[bytes]) -> None:
    """Raise if this is a netCDF-3 file that ends before its last value."""
    magic = file.read(4)
    if magic not in (b"CDF\x01", b"CDF\x02", b"CDF\x05"):
        return
    needed, held = _Header(file, version=magic[3]).length(), file.seek(0, 2)
    if held < needed:
        raise incomplete(f"it has {held} of {needed} bytes")


def incomplete(cause: str) -> ValueError:
    return ValueError(f"this is not a whole netCDF file ({cause}).\nCopy or download it again.")


class _Header:
    """Walks the header as the format's specification lays it out."""

    def __init__(self, file: IO[bytes], version: int) -> None:
        self.file = file
        self.count_size = 8 if version == 5 else 4
        self.offset_size = 4 if version == 1 else 8

    def length(self) -> int:
        records = self.number()
        if records == 256**self.count_size - 1:  # written as a stream, of any length
            records = 0
        dims = [self.named() for _ in self.items()]
        self.skip_attributes()
        ends, slabs = [0], []
        for _ in self.items():
            shape = [dims[self.number()] for _ in range(self.named())]
            self.skip_attributes()
            size = _TYPE_SIZES[self.number(4)] * math.prod(n for n in shape if n)
            self.number()
            end = self.number(self.offset_size) + size
            if shape[:1] == [0]:
                slabs.append((end, size))
            else:
                ends.append(end)
        # Each record holds a slab of every variable, padded unless there is only one.
        stride = sum(size + (-size % 4 if len(slabs) > 1 else 0) for _, size in slabs)
        return max(ends + [end + (records - 1) * stride for end, _ in slabs if records])

    def number(self, size: int = 0) -> int:
        size = size or self.count_size
        if len(found := self.file.read(size)) < size:
            raise incomplete("it ends within its header")
        return int.from_bytes(found)

    def items(self) -> range:
        self.number(4)
        return range(self.number())

    def skip(self, size: int) -> None:
        self.file.seek(size + -size % 4, 1)

    def named(self, size: int = 0) -> int:
        """The number that follows a name."""
        self.skip(self.number())
        return self.number(size)

    def skip_attributes(self) -> None:
        for _ in self.items():
            self.skip(_TYPE_SIZES[self.named(4)] * self.number())
