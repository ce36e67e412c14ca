"""Writes the tables and the plot of docs/performance.md from pytest-benchmark's JSON file.

A table that the run did not touch stays as it is.
"""

import json
import re
import sys
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import scipy.linalg  # noqa: F401  (loads the BLAS that threadpoolctl describes)
from matplotlib.figure import Figure
from threadpoolctl import threadpool_info

DOCS = Path(__file__).parents[1] / "docs"


def markdown(rows):
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join("| " + " | ".join(map(str, cells)) + " |" for cells in lines)


def hardware(run):
    cpu, blas = run["machine_info"]["cpu"], threadpool_info()[-1]
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    return (
        f"Measured on {run['datetime'][:10]}: {cpu['brand_raw']}, {cpu['count']} cores, {blas['internal_api']} "
        f"{blas['version']} with {blas.get('architecture')} kernels, {packages}."
    )


def plot(tables):
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for ax, kind in zip(figure.subplots(1, 3, sharey=True), ("point", "curve", "plane"), strict=True):
        most = max(row["cores"] for row in tables[kind])
        rows = sorted(
            (row for row in tables[kind] if (row["p"], row["cores"]) == (784, most)), key=lambda row: row["n"]
        )
        for name in ("reference", "scikit-learn", "bare LAPACK"):
            points = [
                (row["n"], float(row["in G"]) * float(row[name][:-1].replace(",", ""))) for row in rows if row[name]
            ]
            ax.loglog(*zip(*points, strict=True), "o--", label=name)
        ax.loglog([row["n"] for row in rows], [float(row["in G"]) for row in rows], "ko-", label="rffcast")
        ax.set(title=f"a {kind}", xlabel="n")
    figure.axes[0].set_ylabel("time in G (lower is better)")
    figure.axes[0].legend()
    figure.savefig(DOCS / "images" / "performance.png", dpi=100)


def main():
    run = json.loads(Path(sys.argv[1]).read_text())
    tables = defaultdict(list)
    for benchmark in run["benchmarks"]:
        for table, cells in benchmark["extra_info"]["rows"]:
            tables[table].append(cells)
    for kind in {"kernels", "point", "curve", "plane"} & set(tables):
        tables[kind].sort(key=lambda row: (-row["p"], row["n"], row["cores"]))
    page = (DOCS / "performance.md").read_text()
    for name, text in ({name: markdown(rows) for name, rows in tables.items()} | {"hardware": hardware(run)}).items():
        page = re.sub(
            rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", lambda _, text=text: f"\n{text}\n\n", page, count=1
        )
    (DOCS / "performance.md").write_text(page)
    if {"point", "curve", "plane"} <= set(tables):
        plot(tables)


if __name__ == "__main__":
    main()
