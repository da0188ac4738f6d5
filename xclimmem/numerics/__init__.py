"""Array code: NumPy and Numba, no labels.

Numba is slow to import, so each module loads when it is first named, as in ``numerics.dfa``.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xclimmem.numerics import (  # noqa: F401
        autoregression,
        averages,
        dfa,
        fractional,
        gaps,
        lanes,
        processes,
        regression,
        resampling,
        screening,
        seasonal,
        sifting,
        slopes,
        streams,
    )
else:

    def __getattr__(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
