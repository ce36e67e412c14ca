"""Data sets for the studies, from a folder with IDX image sets and delimited tables in any of its subfolders."""

from pathlib import Path

import numpy as np
from rffcast.datasets import read_idx
from rffcast.tables import Encoder, read_table


def load(folder):
    """{name: (kind, X, y)}. Images keep their ten labels; a table's target is its last column."""
    sets = {}
    for labels in sorted(Path(folder).rglob("train-labels-idx1-ubyte*")):
        sets[labels.parent.name] = ("images", *read_idx(labels.parent))
    for path in sorted(Path(folder).rglob("*.csv")):
        table = read_table(path, -1)
        sets[path.stem] = ("tables", Encoder(table)(table), table.y.to_numpy())
    return sets


def draw(kind, X, y, rows, random, targets=1):
    """Random rows, centred and scaled to mean ‖x‖² = 1, with standardised targets."""
    if kind == "images":
        classes = random.choice(10, 2 if targets == 1 else targets, replace=False)
        chosen = random.permutation(np.flatnonzero(np.isin(y, classes)))[:rows]
        X, y = X[chosen].astype(float), (y[chosen, None] == classes[:targets]).astype(float)
    else:
        chosen = random.permutation(len(X))[:rows]
        X, y = X[chosen], y[chosen, None]
        others = np.sin(X @ random.normal(size=(X.shape[1], targets - 1)) / 2)
        y = np.hstack([y, others + 0.2 * random.normal(size=others.shape)])
    X = X - X.mean(axis=0)
    return X / np.sqrt((X**2).sum(axis=1).mean()), (y - y.mean(axis=0)) / y.std(axis=0)


def synthetic(columns, random):
    X = random.normal(size=(2000, columns)) if random.random() < 0.5 else random.uniform(-2, 2, (2000, columns))
    return (
        "synthetic",
        X,
        np.sin(2 * X[:, 0]) + 0.5 * X.prod(axis=1) + random.choice([0.02, 0.3]) * random.normal(size=2000),
    )
