"""The only code that works in vector lanes: DFA's sums, the FISM filter and sifting."""

from typing import TYPE_CHECKING

from xclimmem.numerics import modules_on_use

if TYPE_CHECKING:
    from xclimmem.numerics.simd import transposing
else:
    __getattr__ = modules_on_use(__name__)
