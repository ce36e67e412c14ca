"""Writes the tables of docs/performance.md from pytest-benchmark's JSON files, or with --print shows them."""

import argparse
import json
import re
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import scipy.linalg  # noqa: F401  (loads the BLAS that threadpoolctl describes)
from threadpoolctl import threadpool_info

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def markdown(rows):
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join("| " + " | ".join(map(str, cells)) + " |" for cells in lines)


def hardware(run):
    cpu, blas = run["machine_info"]["cpu"], threadpool_info()[-1]
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "xGPR"))
    return (
        f"Measured on {run['datetime'][:10]}: {cpu['brand_raw']}, {cpu['count']} cores, {blas['internal_api']} "
        f"{blas['version']} with {blas.get('architecture')} kernels, {packages}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--print", action="store_true", help="for a run of some cases only")
    options = parser.parse_args()
    runs, tables = [json.loads(path.read_text()) for path in options.files], defaultdict(list)
    for benchmark in (benchmark for run in runs for benchmark in run["benchmarks"]):
        for table, cells in benchmark["extra_info"]["rows"]:
            tables[table].append(cells)
    tables.get("peers", []).sort(key=lambda row: -float(row["speed"][:-1]))
    tables.get("interfaces", []).sort(key=lambda row: (row["case"], row["order"], row["cores"]))
    texts = {"hardware": hardware(runs[0])} | {name: markdown(rows) for name, rows in tables.items()}
    if options.print:
        print(*texts.values(), sep="\n\n")
        return
    page = PAGE.read_text()
    for name, text in texts.items():
        page = re.sub(
            rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", lambda _, text=text: f"\n{text}\n\n", page, count=1
        )
    PAGE.write_text(page)


if __name__ == "__main__":
    main()
