"""Saved models."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rffcast
from numpy.testing import assert_allclose, assert_array_equal
from problems import FEATURES, table
from rffcast import RFFRidge
from rffcast.tables import TableEncoder
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

STORED = Path(__file__).parent / "stored"
X, y, X_NEW, _ = table(80, p=3)


@pytest.fixture
def path(tmp_path):
    rffcast.save(RFFRidge(16, random_state=0).fit(X, y), tmp_path / "m.rffcast")
    return tmp_path / "m.rffcast"


@pytest.mark.parametrize("targets", [y, np.c_[y, y**2]])
@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("before", [None, TableEncoder(), StandardScaler(), StandardScaler(with_mean=False)])
def test_a_loaded_model_predicts_as_the_original(path, before, features, targets):
    model = make_pipeline(before, RFFRidge(33, features=features)).fit(5 + 3 * X, targets)
    rffcast.save(model, path)
    rffcast.save(rffcast.load(path), path)
    assert_allclose(rffcast.load(path).predict(5 + 3 * X_NEW), model.predict(5 + 3 * X_NEW), rtol=0, atol=1e-12)


@pytest.mark.parametrize("gamma", [[0.1, 0.5, 0], np.eye(3) + 0.2])
def test_a_gamma_for_each_column_or_direction(path, gamma):
    rffcast.save(model := RFFRidge(16, gamma=gamma).fit(X, y), path)
    assert_array_equal(rffcast.load(path).predict(X_NEW), model.predict(X_NEW))


def test_several_targets_without_an_intercept(path):
    rffcast.save(model := RFFRidge(16, fit_intercept=False).fit(X, np.c_[y, -y]), path)
    assert_array_equal(rffcast.load(path).predict(X_NEW), model.predict(X_NEW))


def test_frames_are_matched_by_name_and_arrays_by_position(path):
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    rffcast.save(model := RFFRidge(16).fit(frame, y), path)
    loaded = rffcast.load(path)
    assert_array_equal(loaded.predict(frame[["c", "a", "b"]].assign(other="x")), model.predict(frame))
    assert_array_equal(loaded.predict(X), model.predict(frame))
    with pytest.raises(ValueError, match="no column 'b'"):
        loaded.predict(frame[["a", "c"]])
    with pytest.raises(ValueError, match="column 'a', row 0 has 'nan', but this model cannot fill gaps"):
        loaded.predict(frame.assign(a=np.nan))


@pytest.mark.parametrize("name", ["numbers", "mixed", "plain", "relu"])
def test_files_of_version_1_open_and_predict(name):
    rows = pd.read_csv(STORED / f"{name}.csv")
    assert_allclose(rffcast.load(STORED / f"{name}.rffcast").predict(rows), rows.prediction, rtol=0, atol=1e-12)


def test_the_file_is_as_the_manual_specifies():
    arrays, rows = load_file(STORED / "numbers.rffcast"), pd.read_csv(STORED / "numbers.csv")
    with safe_open(STORED / "numbers.rffcast", "numpy") as file:
        columns = json.loads(file.metadata()["model"])["columns"]
    inputs = []
    for column in columns:
        x, s = rows[column["name"]], column["settings"]
        x = x.where(x.between(s["low"], s["high"]))
        inputs.append(s["gain"] * np.arcsinh((x - s["median"]).fillna(0) / s["bend"]))
        inputs += [x.isna()] * s["flagged"]
    angles = (np.column_stack(inputs) - arrays["center"]) @ arrays["frequencies"].T + arrays["phases"]
    waves = np.cos(angles) @ arrays["coef"][::2] + np.sin(angles) @ arrays["coef"][1::2]
    assert_allclose(arrays["intercept"] + np.sqrt(2 / len(arrays["coef"])) * waves, rows.prediction, atol=1e-12)


def test_predicting_from_arrays_needs_neither_scikit_learn_nor_pandas(path):
    code = "import rffcast, sys; rffcast.load(sys.argv[1]).predict([[1, 2, 3]]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, path], capture_output=True, check=True, text=True).stdout
    assert not {"sklearn", "pandas"} & set(modules.split())


def test_damage_anywhere_is_refused(path):
    whole = path.read_bytes()
    for at in range(0, len(whole), 3):
        path.write_bytes(whole[:at])
        with pytest.raises(ValueError, match="is damaged"):
            rffcast.load(path)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(ValueError, match="is damaged"):
            rffcast.load(path)


def test_a_newer_or_foreign_file_is_named_as_such(path):
    save_file({"other": np.zeros(1)}, path, {"format": "rffcast", "version": "3"})
    with pytest.raises(ValueError, match=r"newer format version 3.*upgrade"):
        rffcast.load(path)
    save_file({"other": np.zeros(1)}, path)
    with pytest.raises(ValueError, match="not an rffcast model"):
        rffcast.load(path)


def test_a_failed_save_keeps_the_old_file(path, monkeypatch):
    def fail(_):
        raise OSError("the disk is full")

    old = path.read_bytes()
    with pytest.raises(ValueError, match="not fitted"):
        rffcast.save(RFFRidge(), path)
    with pytest.raises(ValueError, match="must be a fitted RFFRidge"):
        rffcast.save(make_pipeline(MinMaxScaler(), RFFRidge(8)).fit(X, y), path)
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="full"):
        rffcast.save(RFFRidge(8).fit(X, y), path)
    assert path.read_bytes() == old
    assert list(path.parent.iterdir()) == [path]
