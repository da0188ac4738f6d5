"""Keep a user's text as text, in a terminal, a page or a figure."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager


def visible(text: str, *, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey or XML forbids, such as escapes."""
    return "".join(
        c if c.isprintable() or c in keep or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )


@contextmanager
def visible_errors() -> Iterator[None]:
    """Errors quote names, labels and units, which a traceback would hand to the terminal."""
    try:
        yield
    except ValueError as error:
        error.args = tuple(visible(a, keep="\n") if isinstance(a, str) else a for a in error.args)
        raise
