"""The ``xclimmem`` command. There is no science here."""

import os
import shlex
import sys
from collections.abc import Sequence

from xclimmem.cli.commands import app
from xclimmem.core.options import SPELLING
from xclimmem.printing import visible

# The options of the library that a command has a flag for.
_SAME = ("variable", "dim", "format", "decimal", "dayfirst", "encoding", "end", "preset", "forcing")
_FLAGS = {
    name: name.replace("_", "-")
    for name in (
        *_SAME,
        "overwrite",
        "global_mean",
        "epoch",
        "grid",
        "order",
        "confidence",
        "baseline",
        "kernel",
    )
}
_FLAGS |= {"period": "years", "components": "component", "n_samples": "samples"}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 1 after an error, 2 after a mistyped call."""
    arguments = sys.argv[1:] if arguments is None else arguments
    token = SPELLING.set(_as_flag)
    try:
        return app(list(arguments) or ["--help"], "xclimmem", standalone_mode=False) or 0
    except Exception as error:
        if os.environ.get("XCLIMMEM_TRACEBACK"):
            raise
        print(f"error: {_one_line(error)}", file=sys.stderr)
        return getattr(error, "exit_code", 1)
    finally:
        SPELLING.reset(token)


def _as_flag(name: str, value: object) -> str | None:
    if (name, value) == ("dayfirst", False):
        return "--monthfirst"
    if (name, value) == ("method", "haar"):
        return "xclimmem dfa --method haar"
    if name == "prior":
        return "--no-prior"
    words = value if isinstance(value, tuple) else () if value is None or value is True else [value]
    quoted = (shlex.quote(str(word)) for word in words)
    return " ".join([f"--{_FLAGS[name]}", *quoted]) if name in _FLAGS else None


def _one_line(error: Exception) -> str:
    if hasattr(error, "format_message"):
        message = f"{error.format_message().rstrip('.')}. See --help."
    elif isinstance(error, ValueError | OSError | ImportError):
        message = str(error)
    else:
        message = f"{type(error).__name__}: {error} (set XCLIMMEM_TRACEBACK=1 to see where)"
    return visible(" ".join(line.strip() for line in message.split("\n")))
