"""From files to predictions, beside scikit-learn's gradient boosting; and reading, beside pandas."""

from functools import partial
from pathlib import Path

import data
import numpy as np
import pandas as pd
import pytest
from rffcast.cli import main
from rffcast.tables import read_table
from sklearn.ensemble import HistGradientBoostingRegressor
from timing import duration, seconds

MOST_CATEGORIES = 255  # that HistGradientBoosting takes


def ours(target, drop):
    dropped = ["--drop", *drop] if drop else []
    assert main(["fit", "train.csv", "--target", target, "--task=regression", "--model=model.rffcast", *dropped]) == 0
    assert main(["predict", "model.rffcast", "test.csv", "--output", "ours.csv"]) == 0


def boosting(target, drop):
    train, test = (pd.read_csv(name).drop(columns=drop).dropna(subset=target) for name in ("train.csv", "test.csv"))
    X = pd.concat([train, test]).drop(columns=target)
    for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
        if (dates := pd.to_datetime(column, format="ISO8601", errors="coerce")).notna().all():
            X[name] = dates.astype("int64")
        elif column.nunique() <= MOST_CATEGORIES:
            X[name] = column.astype("category")
        else:
            del X[name]
    model = HistGradientBoostingRegressor(random_state=0).fit(X[: len(train)], train[target])
    pd.DataFrame({"prediction": model.predict(X[len(train) :])}).to_csv("boosting.csv", index=False)


def test_messy_tables(case, data_folder, tmp_path, monkeypatch):
    paths = {path.stem: path.resolve() for path in Path(data_folder).rglob("*.csv")}
    if missing := data.MESSY.keys() - paths.keys():
        pytest.skip(f"needs the tables {sorted(missing)}")
    monkeypatch.chdir(tmp_path)
    ratios = []
    for name, (target, drop) in data.MESSY.items():
        rows = pd.read_csv(paths[name]).dropna(subset=target).sample(frac=1, random_state=0)
        train, test = rows[len(rows) // 4 :], rows[: len(rows) // 4]
        train.to_csv("train.csv", index=False)
        test.to_csv("test.csv", index=False)
        times = [seconds(partial(run, target, drop)) for run in (ours, boosting)]
        errors = [
            np.mean((pd.read_csv(file).prediction - test[target].to_numpy()) ** 2)
            for file in ("ours.csv", "boosting.csv")
        ]
        ratios.append(errors[0] / errors[1])
        if name in ("mpg", "taxis"):
            task = f"`rffcast fit` and `predict` on {name}, at {ratios[-1]:.2f} times the test error"
            case.versus(task, times[0], "Untuned boosting", times[1])
        case.row("messy", {
            "table": name, "target": f"`{target}`", "rows, training / test": f"{len(train)} / {len(test)}",
            "test MSE": f"{errors[0]:.4g}", "boosting's": f"{errors[1]:.4g}", "ratio": f"{ratios[-1]:.2f}",
            "time": duration(times[0]), "boosting's time": duration(times[1]),
        })  # fmt: skip
    case.time(partial(read_table, "train.csv", target))
    case.target("Test error on messy tables over `HistGradientBoosting`'s, worst", max(ratios), "×", most=1.3)


def test_reading(case, tmp_path):
    random, rows, path = np.random.default_rng(0), 1_000_000, tmp_path / "table.csv"
    numbers = pd.DataFrame(random.normal(size=(rows, 8)).round(4)).add_prefix("x")
    mixed = numbers.assign(
        id=np.arange(rows),
        x1=numbers.x1.where(numbers.x1 < 1),
        colour=random.choice(["red", "green", "dark blue"], rows),
        zone=pd.Series(random.integers(200, size=rows)).map("zone {}".format),
        day=pd.Timestamp("2020") + pd.to_timedelta(random.integers(1000, size=rows), "D"),
    )
    stamped = numbers.assign(time=pd.Timestamp("2020") + pd.to_timedelta(random.integers(10**8, size=rows), "s"))
    tables = {
        "of numbers": (numbers, {}),
        "with decimal commas": (numbers, {"sep": ";", "decimal": ","}),
        "with a counter, gaps, categories and dates": (mixed, {}),
        "with timestamps": (stamped, {}),
    }
    for name, (frame, options) in tables.items():
        frame.to_csv(path, index=False, **options)
        theirs, mine = seconds(partial(pd.read_csv, path, **options)), seconds(partial(read_table, path, "x0"))
        case.versus(f"Read, type and screen a million rows {name}", mine, "`pandas.read_csv`", theirs, least=0.5)
    case.time(partial(read_table, path, "x0"), once=True)
