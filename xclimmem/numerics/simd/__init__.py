"""The only code that works in vector lanes: DFA's sums, the FISM filter and sifting."""

from xclimmem.numerics import modules_on_use

__getattr__ = modules_on_use(__name__)
