"""The examples of the README, the docs and the notebooks run as they stand."""

import doctest
import os
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbclient
import nbformat
import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.support import public_calls

ROOT = Path(__file__).parents[1]
PUBLIC = public_calls()
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]
    if "_build" not in page.parts and BLOCK.search(page.read_text("utf-8"))
]


def needs_data(code):
    return "open_data" in code or "XCLIMMEM_DATA" in code or "reproduce" in code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_examples_run(page, request, tmp_path, monkeypatch):
    code = "\n".join(BLOCK.findall(page.read_text("utf-8")))
    if needs_data(code):
        request.getfixturevalue("data_dir")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page.name, "exec"), {"__name__": "__main__"})
    plt.close("all")


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda p: p.stem)
def test_a_notebook_runs_and_draws(path, request, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "commit notebooks without their outputs"
    if path.stem == "quickstart":
        # It has to work offline, so any use of the catalogue must fail.
        monkeypatch.setenv("XCLIMMEM_DATA", os.fspath(tmp_path))
    elif any(needs_data(cell.source) for cell in cells):
        request.getfixturevalue("data_dir")
    monkeypatch.delenv("MPLBACKEND")
    nbclient.execute(notebook, cwd=os.fspath(tmp_path), timeout=600)
    assert any("image/png" in output.get("data", {}) for cell in cells for output in cell.outputs)


def test_the_index_of_calls_names_every_public_one():
    index = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in PUBLIC if f"{name}`" not in index] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_a_call_has_an_example_that_runs_offline(name, tmp_path, monkeypatch):
    monkeypatch.setenv("XCLIMMEM_DATA", os.fspath(tmp_path))
    monkeypatch.chdir(tmp_path)
    known = {"np": np, "xr": xr, "xm": xm}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, known, name, None, None)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    plt.close("all")
    assert outcome.attempted and not outcome.failed
