import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import table
from rffcast.cli import main

AWKWARD = "=cost in $\\frac{'\"$"  # Matplotlib, Python and spreadsheets would each take it for code


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y, X_test, y_test = table(120, p=3, n_test=40)
    for name, rows, targets in (("train.csv", X, y), ("test.csv", X_test, y_test)):
        frame = pd.DataFrame({"a": rows[:, 0], "b": 100 * rows[:, 1], "it's": np.where(rows[:, 2] > 0, "up", "down")})
        frame.assign(y=targets).to_csv(name, index=False)
        frame.assign(**{AWKWARD: targets}).to_csv(f"awkward-{name}", index=False)


def test_the_demo_shows_double_descent_beside_real_models():
    done = subprocess.run([sys.executable, "-m", "rffcast", "demo", "--json"], capture_output=True, check=True)
    points = pd.DataFrame(json.loads(done.stdout)["points"]).set_index("N")
    assert points.test_mse.idxmax() == 256
    assert_allclose(points.test_mse, points.test_simulated, rtol=0.15)
    assert points.test_error_rate.idxmax() == 256
    assert points.reliable.mean() > 0.8
    assert_allclose(points.test_error_rate, points.error_rate_simulated, rtol=0.15, atol=0.002)


def test_the_printed_lines_build_the_model_that_was_judged(capsys, tmp_path):
    command = ["recommend", "awkward-train.csv", f"--target={AWKWARD}", "--test", "awkward-test.csv", "--plot", "r.png"]
    assert main(command) == 0
    out, err = capsys.readouterr()
    summary, lines = out.split("\n\n", 1)
    values = dict(line.split(maxsplit=1) for line in summary.splitlines())
    exec(lines, scope := {})
    test = pd.read_csv("awkward-test.csv")
    assert_allclose(np.mean((scope["model"].predict(test) - test[AWKWARD]) ** 2), float(values["test_mse"]), rtol=1e-5)
    assert {"n_components", "alpha", "gamma"} < values.keys()
    assert "Column 'b': numbers, scaled." in err
    assert "2 categories, one-hot: 'down', 'up'" in err
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


def test_forecast_puts_real_models_in_place_of_doubtful_points(capsys):
    common = [
        "train.csv",
        "--target",
        "Y",
        "--test",
        "test.csv",
        "--n-components",
        "16:1024:4",
        "--alpha",
        "1e-8,10",
        "--trials",
        "400",
    ]
    assert main(["simulate", *common, "--output", "real.csv", "--plot", "s.svg"]) == 0
    capsys.readouterr()
    assert main(["forecast", *common, "--json", "--plot", "f.png"]) == 0
    points, real = pd.DataFrame(json.loads(capsys.readouterr().out)["points"]), pd.read_csv("real.csv")
    assert set(points.source) == {"forecast", "simulated"}
    simulated = points.source == "simulated"
    assert_allclose(points.test_mse[simulated], real.test_mse[simulated], rtol=1e-5)
    assert points.test_mse.between(points.mse_low, points.mse_high).all()
    assert_allclose(points.test_mse, real.test_mse, rtol=0.1)


@pytest.mark.parametrize("command", ["forecast", "simulate"])
def test_copies_are_left_out_together(command, capsys):
    pd.concat([pd.read_csv("train.csv")] * 2).to_csv("twice.csv", index=False)
    errors = []
    for name, alpha in (("train.csv", "1e-3"), ("twice.csv", "2e-3")):
        assert main([command, name, "--target", "y", "--n-components", "500", "--alpha", alpha, "--json"]) == 0
        errors.append(json.loads(capsys.readouterr().out)["points"][0]["loo_mse"])
    assert errors[1] == pytest.approx(errors[0], rel=0.1)


def test_forecast_takes_a_table_of_any_length(capsys):
    X, y, *_ = table(60_000, p=2)
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv("long.csv", index=False)
    assert main(["forecast", "long.csv", "--target", "y", "--n-components", "3000", "--alpha", "1", "--json"]) == 0
    (point,) = json.loads(capsys.readouterr().out)["points"]
    assert point["source"] == "extrapolated"
    assert point["loo_mse"] == pytest.approx(0.2**2, rel=0.1)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("recommend absent.csv --target y", "absent.csv: No such file"),
        ("recommend train.csv --target z", "target is 'z', but must be one of 'a'"),
        ("forecast train.csv --target y --alpha -1", "alpha is -1"),
        ("simulate train.csv --target y --output train.csv", "choose another file"),
        ("simulate train.csv --target y --output absent/out.csv", "folder that exists"),
        ("demo --plot out.doc", "image type"),
        ("fit train.csv --target y --model train.csv", "choose another file"),
        ("fit train.csv --target y --model absent/m.rffcast", "folder that exists"),
        ("predict absent.rffcast test.csv", "absent.rffcast: No such file"),
        ("predict train.csv test.csv", "not an rffcast model"),
        ("predict m.rffcast test.csv --output m.rffcast", "choose another file"),
    ],
)
def test_a_mistake_gets_one_line(command, message, capsys):
    assert main(command.split()) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err.splitlines()[-1]


def test_groups_are_held_out_together(random, capsys):
    """A patient's visits tell nothing about the next patient, whose error is the variance of 1."""
    patient = np.arange(300) // 5
    X = random.normal(size=(60, 3))[patient] + 0.1 * random.normal(size=(300, 3))
    pd.DataFrame(X).add_prefix("x").assign(patient=patient, y=random.normal(size=60)[patient]).to_csv("visits.csv")

    def report(command):
        assert main([*command.split(), "visits.csv", "--target", "y", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    simulate = "simulate --n-components 256 --gamma 2 --alpha 0.1 --trials 2"
    assert report(f"{simulate} --drop=patient")["points"][0]["loo_mse"] < 0.4
    assert report(f"{simulate} --groups patient")["points"][0]["loo_mse"] > 0.7
    assert report("recommend --groups patient")["r2"] < 0.2


@pytest.mark.parametrize(("bandwidth", "is_learnt"), [("learn", True), ("single", False)])
def test_a_learnt_gamma_is_printed_and_saved(bandwidth, is_learnt, random, capsys):
    X = random.normal(size=(300, 8))
    pd.DataFrame(X).add_prefix("x").assign(y=np.sin(3 * X[:, 0])).to_csv("wide.csv")
    options = ["wide.csv", "--target", "y", "--bandwidth", bandwidth, "--max-components", "256"]
    assert main(["recommend", *options, "--json"]) == 0
    exec(lines := json.loads(capsys.readouterr().out)["python"], scope := {})
    assert max(map(len, lines.splitlines())) <= 120
    assert main(["fit", *options, "--model", "m", "--output", "out.csv"]) == 0
    gamma = json.loads(str(pd.read_csv("out.csv").gamma[0]))
    assert (np.ndim(gamma) > 0) == is_learnt
    assert_allclose(gamma, scope["model"][-1].gamma)
    assert_allclose(rffcast.load("m").predict(X), scope["model"].predict(X), atol=1e-9)


def test_max_seconds_stops_the_search(capsys):
    assert main(["fit", "train.csv", "--target", "y", "--model", "m", "--max-seconds", "0"]) == 0
    assert "stopped after max_seconds" in capsys.readouterr().err


def test_a_missing_dependency_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert main(["recommend", "train.csv", "--target", "y"]) == 1
    assert capsys.readouterr().err == "rffcast: reading a table needs pandas: run `pip install pandas`\n"


def test_a_plot_that_needs_an_absent_program_is_refused_before_the_work(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["simulate", "train.csv", "--target", "y", "--plot", "out.pgf"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "cannot be written here" in line


def test_a_failed_write_keeps_the_old_file(monkeypatch, tmp_path):
    def fail(_, path, **__):
        if isinstance(path, Path):
            path.write_text("half")
            raise OSError("the disk is full")

    (tmp_path / "old.png").write_text("old")
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fail)
    assert main(["simulate", "train.csv", "--target", "y", "--N", "4", "--plot", "old.png"]) == 1
    assert (tmp_path / "old.png").read_text() == "old"
    assert not list(tmp_path.glob(".rffcast*"))


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.split() == ["rffcast", rffcast.__version__]
