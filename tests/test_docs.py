"""The code in the README and the manual runs."""

import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from problems import table
from rffcast.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

plt.switch_backend("agg")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y, X_test, y_test = table(150)
    for name, rows, targets in (("wine.csv", X, y), ("more-wine.csv", X_test, y_test)):
        pd.DataFrame(rows).add_prefix("x").assign(quality=targets).to_csv(name, index=False)

    text, scope = page.read_text(encoding="utf-8"), {}
    for code in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(code, scope)
    plt.close("all")
    for command in re.findall(r"(?m)^\$ rffcast (.*)", text):
        assert main(shlex.split(command)) == 0
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists()
