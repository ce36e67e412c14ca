"""From a target of classes to a recommended classifier, its file and its predictions."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rffcast
from numpy.testing import assert_allclose, assert_array_equal
from problems import labelled, table
from rffcast import Problem, RFFRidgeClassifier, recommend
from rffcast.cli import main
from rffcast.tables import TableEncoder, read_table
from safetensors import safe_open
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

STORED = Path(__file__).parent / "stored"
QUICK = {"max_components": 128, "bandwidth": "single"}
X, y, X_NEW, y_NEW = labelled(300, 3, n_test=3000)
CODES = np.unique(y).searchsorted(y)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, capsys):
    assert main(command.split()) == 0
    return capsys.readouterr()


def test_the_expected_error_rate_holds_on_fresh_rows():
    choice = pickle.loads(pickle.dumps(recommend(X, y, max_components=512)))
    wrong = 1 - choice.to_estimator().fit(X, y).score(X_NEW, y_NEW)
    assert abs(wrong - choice.expected_error_rate) < 2 * choice.expected_error_rate_stderr < 0.06
    assert_allclose(choice.baseline_error_rate, 1 - np.bincount(CODES).max() / len(y))
    assert wrong < 0.5 * choice.baseline_error_rate
    assert f"{choice.baseline_error_rate:.2%} by always guessing" in repr(choice)
    assert choice.plot().get_ylabel() == "error rate on fresh rows"


def test_noise_gives_the_largest_class_and_a_class_of_one_row_a_note(random):
    labels = np.append(random.choice(["common", "scarce"], 299, p=[0.8, 0.2]), "lone")
    choice = recommend(X, labels, **QUICK)
    assert set(choice.to_estimator().fit(X, labels).predict(X_NEW)) == {"common"}
    assert choice.expected_error_rate == choice.baseline_error_rate
    assert "Nothing beats predicting the largest class" in repr(choice)
    assert "under 5 rows each: 'lone'" in repr(choice)


def test_which_targets_are_classes(random):
    centres, codes = random.normal(size=(8, 8)), random.integers(8, size=600)
    blobs = centres[codes] + 0.8 * random.normal(size=(600, 8))
    rows, quantity, *_ = table(600, 2, noise=0.05)
    score = np.digitize(quantity, np.quantile(quantity, np.arange(1, 6) / 6))
    for data, task, note in [
        ((X, CODES == 0), "classification", None),
        ((X, pd.Series(CODES, dtype="category")), "classification", None),
        ((X, CODES % 2), "classification", "task='regression'"),
        ((blobs, codes), "classification", "task='regression'"),
        ((rows, score), "regression", "task='classification'"),
        ((rows, np.digitize(score, [1, 5])), "regression", "task='classification'"),
        ((rows, codes), "regression", "task='classification'"),  # no order shows, but no classes do either
        ((X, CODES % 2 * 2.0 - 1), "regression", "task='classification'"),  # the paper's targets
        ((X, CODES / 3), "regression", None),
    ]:
        choice = recommend(*data, max_seconds=0, **QUICK)
        assert choice.task == task
        assert [note in line for line in choice.notes if "task=" in line] == ([True] if note else [])
    assert recommend(rows, score, task="classification", **QUICK).classes.tolist() == list(range(6))


@pytest.mark.parametrize(
    ("labels", "task", "message"),
    [
        (["a"] * 300, "auto", "only one class"),
        ([f"name {k}" for k in range(300)], "auto", "300 different labels in 300 rows"),
        (y, "regression", "task='classification'"),
        (y, "classify", "task is 'classify'"),
    ],
)
def test_targets_that_are_refused(labels, task, message):
    with pytest.raises(ValueError, match=message):
        recommend(X, labels, task=task)


@pytest.mark.parametrize("weighting", [None, "balanced", {"class 0": 3}])
def test_from_estimator(weighting):
    model = make_pipeline(StandardScaler(), RFFRidgeClassifier(64, 0.1, random_state=0, class_weight=weighting))
    found = Problem.from_estimator(model, X, y, X_NEW, y_NEW).simulate(n_components=64, alpha=0.1, trials=1)
    assert_allclose(found.test_error_rate, 1 - model.fit(X, y).score(X_NEW, y_NEW))
    assert len(Problem.from_estimator(make_pipeline(RBFSampler(), RidgeClassifier()), X, y).classes) == 3


@pytest.mark.parametrize("labels", [y, CODES - 1, CODES == 0, 2.0 * CODES, y.astype(object)])
@pytest.mark.parametrize("before", [None, TableEncoder(), StandardScaler()])
def test_a_loaded_classifier_keeps_its_labels_and_probabilities(labels, before):
    rffcast.save(model := make_pipeline(before, RFFRidgeClassifier(32)).fit(X, labels), "m")
    rffcast.save(rffcast.load("m"), "m")
    found, expected = rffcast.load("m").predict(X_NEW), model.predict(X_NEW)
    assert_array_equal(found, expected)
    assert type(found.tolist()[0]) is type(expected.tolist()[0])
    assert_allclose(rffcast.load("m").predict_proba(X_NEW), model.predict_proba(X_NEW), atol=1e-12)


def test_only_classifiers_need_the_newer_format():
    for model, version in ((rffcast.RFFRidge(8), "1"), (RFFRidgeClassifier(8), "2")):
        rffcast.save(model.fit(X, CODES), "m")
        with safe_open("m", "numpy") as file:
            assert file.metadata()["version"] == version
    rows, stored = pd.read_csv(STORED / "classes.csv"), rffcast.load(STORED / "classes.rffcast")
    assert_array_equal(stored.predict(rows), stored.classes[rows.place])
    with pytest.raises(ValueError, match="holds only text, booleans and 64-bit numbers"):
        rffcast.save(RFFRidgeClassifier(8).fit(X, 2**63 + CODES.astype(np.uint64)), "m")
    with pytest.raises(ValueError, match="is a regressor"):
        rffcast.load(STORED / "plain.rffcast").predict_proba(rows)


@pytest.mark.parametrize(
    ("cells", "options", "labels"),
    [
        ("Yes,Yes,yes ,NO,?,NA", {}, ["Yes"] * 3 + ["NO"]),
        ("Y,Y,y,N", {}, ["Y", "Y", "Y", "N"]),
        ("AA,Aa,aa,Aa", {}, ["AA", "Aa", "aa", "Aa"]),
        ("+,-,-,+", {}, ["+", "-", "-", "+"]),
        ("None,mild,None,", {}, ["None", "mild", "None"]),
        ("TRUE,false,true,", {}, [True, False, True]),
        ("TRUE,false,true", {"task": "regression"}, [1.0, 0.0, 1.0]),
        ("3,1.0,NA,3", {"task": "classification"}, [3, 1, 3]),
        ("1,2,2,1,2,3+", {"task": "classification"}, ["1", "2", "2", "1", "2", "3+"]),
        ("0.5,1.5,0.5", {"task": "classification"}, ["0.5", "1.5", "0.5"]),
        ("007,012,007", {"categorical": "y"}, ["007", "012", "007"]),
    ],
)
def test_labels_in_a_file(cells, options, labels):
    Path("t.csv").write_text("x,y\n" + "".join(f"{np.sin(k)},{cell}\n" for k, cell in enumerate(cells.split(","))))
    train = read_table("t.csv", "y", **options)
    for found in (train.y.tolist(), read_table("t.csv", "y", like=train).y.tolist()):
        assert found == labels
        assert type(found[0]) is type(labels[0])


def test_the_header_is_told_from_labels():
    Path("t.csv").write_text("length,spam\n" + "1.5,spam\n0.5,ham\n" * 3)
    assert read_table("t.csv", "spam").y.tolist() == ["spam", "ham"] * 3
    with pytest.raises(ValueError, match="line 2 has 'spam', but the target of a regression must be numbers"):
        read_table("t.csv", "spam", task="regression")
    for header in ("", "class,cap,odour\n"):
        Path("t.csv").write_text(header + "e,flat,none\np,bell,foul\n" * 6)
        assert read_table("t.csv", 0).y.tolist() == ["e", "p"] * 6


def test_a_footnote_is_no_class():
    Path("t.csv").write_text("y,x\n" + "a,0.5\nb,1.5\nb,\n" * 3 + "c,2.5\nSource: a survey\n")
    found = read_table("t.csv", "y")
    assert found.y.tolist() == [*"abb" * 3, "c"]
    assert "line 12" in found.notes[-1]


def test_fit_and_predict(capsys):
    names = {"class 0": "=1+1", "class 1": 'a "b", c', "class 2": "-"}
    pd.DataFrame(X).add_prefix("x").assign(kind=list(map(names.get, y))).to_csv("train.csv", index=False)
    spelt = ["new"] + [f"{names[label]}." for label in y_NEW[1:]]
    pd.DataFrame(X_NEW).add_prefix("x").assign(kind=spelt).to_csv("test.csv", index=False)
    options = "train.csv --target kind --test test.csv --max-components 128 --json"
    out, err = run(f"fit {options} --model m --plot p.png", capsys)
    fitted = json.loads(out)
    assert "1 test rows have a label that training never saw" in err
    assert fitted["test_error_rate"] < 0.5 * fitted["test_baseline_error_rate"]

    written = pd.read_csv(io.StringIO(run("predict m test.csv --probabilities", capsys).out))
    assert set(written.prediction) == {"'=1+1", 'a "b", c', "-"}
    labels = written.pop("prediction").str.removeprefix("'")
    assert_allclose(np.mean(labels + "." != spelt), fitted["test_error_rate"])
    assert_array_equal(written.idxmax(axis=1), "probability_" + labels)

    chosen = json.loads(run(f"recommend {options}", capsys).out)
    exec(chosen["python"], scope := {})
    assert_array_equal(scope["model"].predict(pd.read_csv("test.csv")), labels)
    assert chosen["test_error_rate"] == fitted["test_error_rate"]


@pytest.mark.parametrize("command", ["forecast", "simulate"])
def test_grids_name_the_task_for_a_score(command, capsys):
    pd.DataFrame(X).add_prefix("x").assign(grade=CODES + 3).to_csv("t.csv", index=False)
    out, err = run(line := f"{command} t.csv --target grade --n-components 32 --alpha 1 --trials 4", capsys)
    assert "--task classification" in err
    assert "error_rate" not in out
    assert 0 < json.loads(run(f"{line} --task classification --json", capsys).out)["points"][0]["loo_error_rate"] < 0.3


def test_a_column_of_many_categories_tells_several_classes_apart(random):
    zones = random.integers(60, size=1200)
    frame, labels = pd.DataFrame({"zone": [f"z{k}" for k in zones]}), np.array(list("abcd"))[zones % 4]
    model = make_pipeline(TableEncoder(), RFFRidgeClassifier(64, random_state=0)).fit(frame[:900], labels[:900])
    rffcast.save(model, "m")
    assert_array_equal(rffcast.load("m").predict(frame[900:]), labels[900:])
