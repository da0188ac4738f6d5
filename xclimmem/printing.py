"""Print tables and save figures, for the command line and the reproductions alike."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xclimmem.core.text import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a table: boxed in a terminal, and as Markdown into a file or a pipe."""
    console = Console()
    if not console.is_terminal:
        lines = [map(_markdown, line) for line in (columns, ["---"] * len(columns), *rows)]
        print(f"\n{_markdown(title)}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")
        return
    printed = Table(title=Text(visible(title), "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for column in columns:
        printed.add_column(Text(visible(column)))
    for row in rows:
        printed.add_row(*(Text(visible(cell)) for cell in row))
    console.print(printed)


def _markdown(text: str) -> str:
    # An underscore within a word marks nothing.
    return re.sub(r"[\\|`*\[\]<&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", visible(text))


def save(figure: "Figure", folder: Path, name: str) -> None:
    """Write a figure as PNG, say where it is, and close it."""
    import matplotlib.pyplot as plt

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.png"
    figure.savefig(path, dpi=200)
    plt.close(figure)
    print(f"Saved {path}")
