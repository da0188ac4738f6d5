"""A text's lines as places in its bytes, so that a million of them cost no more than a scan."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

_MULTILINE_CELL = re.compile(
    r'(?m)"(?<![^,;\t\n]")[^"\n]{0,1000}+\n(?:[^"]|""){0,1000}"(?=[,;\t]|$)'
)
_PEEK = 4  # a sign and three characters tell a number from a heading such as 24N or -90S


def _among(characters: bytes) -> np.ndarray:
    return np.isin(np.arange(256), list(characters))


_DIGIT, _PADDING = _among(b"0123456789"), _among(b' "')
_LETTER = _among(bytes(code for code in range(128) if chr(code).isalpha()))


class Lines:
    """The lines of a text. A row with line breaks in a quoted cell stands whole on its first."""

    def __init__(self, content: str) -> None:
        self.encoded = _join_quoted_breaks(content).encode() + b"\n" * _PEEK
        self.codes = np.frombuffer(self.encoded, np.uint8)
        self.ends = np.flatnonzero(self.codes == ord("\n"))[: 1 - _PEEK]
        self.starts = np.r_[0, self.ends[:-1] + 1]

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, place: int) -> str:
        return self.encoded[self.starts[place] : self.ends[place]].decode()

    def at(self, places: Iterable[int]) -> list[str]:
        return [self[place] for place in places]

    def joined(self, first: str, places: np.ndarray) -> bytes:
        """A text of the line ``first`` and the lines at these rising places."""
        breaks = [0, *(np.flatnonzero(np.diff(places) > 1) + 1), len(places)]
        view = memoryview(self.encoded)
        runs = (
            view[self.starts[places[a]] : self.ends[places[b - 1]]] for a, b in pairwise(breaks)
        )
        return b"\n".join([first.encode(), *runs])

    def plainly_numeric(self, delimiter: str, key: int) -> np.ndarray:
        """Whether each line is no comment, and its cell ``key`` starts as a number does."""
        codes = self.codes
        if delimiter == " ":
            filled = np.r_[False, codes > ord(" ")]
            cells, skipped = np.flatnonzero(filled[1:] > filled[:-1]), key
        else:
            cells, skipped = (
                np.flatnonzero(codes == ord(delimiter)) + 1 if key else self.starts,
                key - 1,
            )
        at = self.starts.copy()
        if skipped >= 0:
            found = np.r_[cells, len(codes)].take(cells.searchsorted(at) + skipped, mode="clip")
            at = np.minimum(found, self.ends)
        padded = np.flatnonzero(_PADDING[codes[at]])
        for _ in range(40):
            at[padded] += 1
            padded = padded[_PADDING[codes[at[padded]]]]
        at += codes[at] == ord("-")
        plain = _DIGIT[codes[at]] & ~_among(b"#%")[codes[self.starts]]
        for offset in range(1, _PEEK - 1):
            plain &= ~_LETTER[codes[offset:][at]]
        return plain


def _join_quoted_breaks(content: str) -> str:
    if '"' not in content:
        return content
    content, count = _MULTILINE_CELL.subn(lambda cell: cell[0].replace("\n", "\v"), content)
    if not count:
        return content
    return "\n".join(s.replace("\v", " ") + "\n" * s.count("\v") for s in content.split("\n"))
