"""How often results are flagged, and how often their intervals hold the truth."""


def share(result, flag):
    """The share of series whose status has a flag."""
    return float((result.status & int(flag) > 0).mean())


def coverage(result, truth, name="alpha"):
    """The share of series whose interval holds the truth."""
    return float(((result[f"{name}_lower"] <= truth) & (truth <= result[f"{name}_upper"])).mean())
