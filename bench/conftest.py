import time
import warnings

import data
import pytest
import rffcast
import timing


def pytest_addoption(parser):
    parser.addoption("--sizes", default="64,512,2048", help="numbers of training rows, or of the features of a fit")
    parser.addoption("--data", help="a folder of IDX image sets and CSV tables, for the cases on real data")


def pytest_generate_tests(metafunc):
    if "size" in metafunc.fixturenames:
        metafunc.parametrize("size", [int(size) for size in metafunc.config.getoption("--sizes").split(",")])


@pytest.fixture(autouse=True)
def _quiet():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rffcast.AccuracyWarning)
        yield


@pytest.fixture(scope="session")
def data_folder(request):
    return request.config.getoption("--data") or pytest.skip("needs DATA=folder")


@pytest.fixture(scope="session")
def real_data(data_folder):
    return data.load(data_folder)


class Case:
    """One case: a function that pytest-benchmark times, and the rows that it adds to the report."""

    def __init__(self, benchmark):
        self.benchmark = benchmark
        self.rows = benchmark.extra_info["rows"] = []
        self.missed = []

    def time(self, function, once=False):
        """The best time, in seconds. The first run also gives `peak`, in bytes."""
        time.sleep(0.15)
        if once:
            self.peak = timing.peak_bytes(lambda: self.benchmark.pedantic(function))
        else:
            start = time.perf_counter()
            self.peak = timing.peak_bytes(function)
            self.benchmark.pedantic(function, rounds=min(200, 1 + int(1 / (time.perf_counter() - start))))
        return self.benchmark.stats.stats.min

    def row(self, table, cells):
        self.rows.append([table, cells])

    def versus(self, task, ours, peer, theirs, *, least=None):
        """A row of the table that leads the report. `ours` and `theirs` are seconds."""
        speed = theirs / ours
        met = least is None or speed >= least
        self.row("peers", {
            "task": task, "rffcast": timing.duration(ours), "peer": peer, "its time": timing.duration(theirs),
            "speed": f"{speed:.{2 if speed < 1 else 1 if speed < 20 else 0}f}×",
            "target": "" if least is None else f"{least}×" + ("" if met else ", missed"),
        })  # fmt: skip
        self.missed += [] if met else [task]

    def target(self, what, value, unit, *, most=None, least=None):
        bound = f"≤ {most}" if most else f"≥ {least}"
        met = value <= most if most else value >= least
        self.row(
            "targets",
            {"what": what, "measured": f"{value:.3g}{unit}", "target": f"{bound}{unit}", "met": "yes" if met else "no"},
        )
        self.missed += [] if met else [what]


@pytest.fixture
def case(benchmark):
    case = Case(benchmark)
    yield case
    assert not case.missed
