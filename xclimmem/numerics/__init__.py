"""Array code: NumPy and Numba, no labels.

Numba is slow to import, so each module loads when it is first named, as in ``numerics.fractional``
or ``numerics.scaling.dfa``.
"""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any


def modules_on_use(package: str) -> Callable[[str], Any]:
    """A package's ``__getattr__``, which imports the module of that name."""

    def module_named(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{package}.{name}")

    return module_named


if TYPE_CHECKING:
    from xclimmem.numerics import averages, bayes, cleaning, fractional, noise, scaling, simd
else:
    __getattr__ = modules_on_use(__name__)
