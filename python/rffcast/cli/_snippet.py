"""The Python lines that build a recommended model. Text from the user enters them only through repr."""

import argparse

from rffcast import Recommendation
from rffcast.tables import Table


def python_lines(arguments: argparse.Namespace, table: Table, recommendation: Recommendation) -> str:
    settings = ", ".join(f"{name}={value!r}" for name, value in recommendation.parameters().items())
    decimal = f", decimal={arguments.decimal!r}" if arguments.decimal else ""
    imports = ["from sklearn.pipeline import make_pipeline", "from sklearn.preprocessing import StandardScaler"]
    preprocessing = "StandardScaler()"
    if table.text:
        imports = [
            "from sklearn.compose import make_column_transformer",
            "from sklearn.pipeline import make_pipeline",
            "from sklearn.preprocessing import OneHotEncoder, StandardScaler",
        ]
        preprocessing = f"""make_column_transformer(
        (StandardScaler(), table.numeric),
        (OneHotEncoder(handle_unknown='ignore', sparse_output=False), {table.text!r}),
    )"""
    return "\n".join(imports) + (
        f"""
from rffcast import RFFRidge
from rffcast.tables import read_table

table = read_table({str(arguments.file)!r}, target={arguments.target!r}{decimal})
model = make_pipeline(
    {preprocessing},
    RFFRidge({settings}),
)
model.fit(table.X, table.y)"""
    )
