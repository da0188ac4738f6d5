"""What tests of every call need."""

import dask

import xclimmem as xm


def public_calls():
    """Every public call, by the name under which the manual lists it."""
    owners = {"memory": xm.accessors.MemoryAccessor, "fism": xm.accessors.FismAccessor}
    calls = {
        f"{prefix}.{name}": call
        for prefix, owner in owners.items()
        for name, call in vars(owner).items()
        if not name.startswith("_")
    }
    return calls | {f"xm.{name}": getattr(xm, name) for name in xm.__all__ if name != "accessors"}


def no_compute():
    """A context in which any Dask computation fails."""

    def refuse(*args, **kwargs):
        raise AssertionError("something was computed before the user asked")

    return dask.config.set(scheduler=refuse)
