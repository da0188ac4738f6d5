"""The bits of ``status``. Saved results hold these numbers, so a bit never changes its meaning."""

import enum


class Flag(enum.IntFlag):
    """What there is to report about one series. A `fatal` flag makes its result NaN.

    Examples
    --------
    >>> xm.Flag.GAPS.fatal, xm.Flag.TOO_SHORT.fatal
    (False, True)
    """

    ALL_MISSING = 1
    CONSTANT = 2
    TOO_SHORT = 4
    UNIT_JUMP = 8
    CONFLICTING_REPEAT = 16
    LONG_GAP = 32
    NO_BASELINE = 64
    INVALID_PARAMETER = 128
    GAPS = 256
    FILL_VALUES = 512
    NON_STATIONARY = 1024
    NOT_POWER_LAW = 2048
    AR1_FITS = 4096
    COLLINEAR = 8192
    TREND_OSCILLATES = 16384
    POOR_FIT = 32768
    LEVEL_SHIFT = 65536
    REPEATED_VALUES = 131072
    UNINFORMED = 262144
    UNEXPLAINED = 524288
    SMOOTHED = 1048576
    NEEDS_RAW = 2097152

    @property
    def fatal(self) -> bool:
        """Whether this holds a reason for a result to be NaN."""
        return bool(self & FATAL)


FATAL = (
    Flag.ALL_MISSING
    | Flag.CONSTANT
    | Flag.TOO_SHORT
    | Flag.UNIT_JUMP
    | Flag.CONFLICTING_REPEAT
    | Flag.LONG_GAP
    | Flag.NO_BASELINE
    | Flag.INVALID_PARAMETER
    | Flag.UNINFORMED
    | Flag.UNEXPLAINED
    | Flag.NEEDS_RAW
)
