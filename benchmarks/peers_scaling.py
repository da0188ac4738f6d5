"""The estimators of α against their fastest peers, on one thread, through the accessors.

Each peer's result is checked against ours first. Ours starts from raw data and includes its
interval; a peer is handed anomalies.
"""

import contextlib
import io
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version

import numpy as np
from common import STEPS, duration, seconds, temperature

from xclimmem.printing import table

N_SERIES = 4096
Row = tuple[str, float, str, float]


def main() -> None:
    rows = [
        [job, duration(ours), f"{peer} {version(peer)}", duration(theirs), f"{theirs / ours:.0f}×"]
        for rows in (dfa1, whittle, haar)
        for job, ours, peer, theirs in rows()
    ]
    header = ["Job", "Ours", "Peer", "Its time", "Ratio"]
    table(f"Per series of {STEPS} months, one thread", header, rows)


def dfa1() -> Iterator[Row]:
    import antropy
    from antropy.utils import _log_n
    from crosci.biomarkers import DFA

    x = temperature(N_SERIES)
    anomaly = x[0].memory.anomalies().values

    def crosci() -> tuple[np.ndarray, ...]:
        with contextlib.redirect_stdout(io.StringIO()):
            return DFA(anomaly[None], 10, [1, 20], [1, 20], overlap=False)

    # Each peer chooses its scales, and ours takes the same. Both cut windows from the start only.
    theirs, windows = crosci()[:2]
    peers = {
        "antropy": (partial(antropy.detrended_fluctuation, anomaly), _log_n(4, 0.1 * STEPS, 1.2)),
        "crosci": (crosci, windows),
    }
    for name, (call, scales) in peers.items():
        ours = partial(x.memory.dfa, order=1, scales=scales)
        np.testing.assert_allclose(
            ours().alpha[0], call() if name == "antropy" else theirs, atol=0.04
        )
        yield f"DFA1, {len(scales)} scales", seconds(ours) / N_SERIES, name, seconds(call, 51)


def whittle() -> Iterator[Row]:
    import pyelw
    import whittlehurst

    # The peers take a trend for memory, so the comparison is on series without one.
    x = temperature(N_SERIES)
    noise = (x[:50] - x.mean("series")).transpose("series", "time")
    peers = {
        "whittlehurst": lambda values: whittlehurst.whittle(values, "arfima"),
        "pyelw": lambda values: pyelw.LW().fit(values, m=STEPS // 8).d_hat_ + 0.5,
    }
    options = {"whittlehurst": {}, "pyelw": {"shortest_period": 8}}
    ours = seconds(x.memory.whittle) / N_SERIES
    for name, call in peers.items():
        textbook = noise.memory.whittle(short_memory=False, deseasonalize=False, **options[name])
        difference = textbook.alpha.values - [call(values) for values in noise.values]
        print(f"{name}: α differs by {difference.mean():+.4f} ± {difference.std():.4f}")
        assert abs(difference.mean()) < 0.01
        yield "Whittle", ours, name, seconds(partial(call, noise.values[0]), 51)


def haar() -> Iterator[Row]:
    import scaleinvariance

    x = temperature(N_SERIES)
    anomaly, plain = x[0].memory.anomalies().values, x[0].memory.haar(detrend=False)
    peer = partial(scaleinvariance.haar_fluctuation, anomaly, order=2, lags=plain.scale.values)
    np.testing.assert_allclose(np.sqrt(peer()[1]), plain.fluctuation, rtol=1e-5)
    yield "Haar", seconds(x.memory.haar) / N_SERIES, "scaleinvariance", seconds(peer, 21)


if __name__ == "__main__":
    main()
