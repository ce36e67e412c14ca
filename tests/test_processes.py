"""Threads, forks, workers, signals, limits and pickles."""

import os
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import joblib
import numpy as np
import pytest
import rffcast
from distributed import Client, LocalCluster
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from problems import assert_same, table
from rffcast._runtime import jobs
from threadpoolctl import threadpool_info, threadpool_limits

GRID = {"N": [40, 300], "lam": [0.01, 1]}
START = """
import os, signal, sys, threading, time, warnings
import numpy as np
import rffcast
warnings.simplefilter("ignore")
X = np.random.default_rng(0).normal(size=(600, 20)) / 4
problem = rffcast.Problem(X, X[:, 0])
def answer():
    return problem.forecast(N=100, lam=0.1).loo_mse, problem.simulate(N=100, lam=0.1, trials=2).loo_mse
def in_background(call):
    threading.Thread(target=call, daemon=True).start()
def call_without_end():
    reported = threading.Event()
    axes = rffcast._core.Sizes([100], False), rffcast._core.Penalties([0.1], False)
    in_background(lambda: problem._core.simulate(*axes, 10**6, 0, 0, None, False, lambda _: reported.set()))
    reported.wait()
"""


def run(script, prelude="", **environment):
    command = [sys.executable, "-c", prelude + START + textwrap.dedent(script)]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | environment, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def problem():
    return rffcast.Problem(*table(400, p=20), fit_intercept=True, sample_weight=np.arange(400) % 3)


def test_import_loads_no_optional_dependency():
    assert run("print({'sklearn', 'pandas', 'matplotlib', 'joblib'} & set(sys.modules))") == "set()"


def test_a_forked_child_gives_the_same_answer():
    script = """
        before = answer()
        if os.fork() == 0:
            signal.alarm(60)
            os._exit(0 if answer() == before else 1)
        print(os.wait()[1], answer() == before)
    """
    assert run(script) == "0 True"


@pytest.mark.parametrize("limit", ["variable", "threadpoolctl"])
def test_thread_limits_start_no_thread(limit):
    script = f"""
        import threadpoolctl
        before = len(os.listdir("/proc/self/task"))
        with threadpoolctl.threadpool_limits({1 if limit == "threadpoolctl" else None}):
            answer()
        print(len(os.listdir("/proc/self/task")) - before)
    """
    assert run(script, **({"OMP_NUM_THREADS": "1"} if limit == "variable" else {})) == "0"


def test_a_fork_during_another_threads_call_leaves_the_child_its_threads():
    script = """
        from threadpoolctl import threadpool_info
        before = answer(), threadpool_info()
        call_without_end()
        if os.fork() == 0:
            signal.alarm(60)
            sys.exit(0 if (answer(), threadpool_info()) == before else 1)
        print(os.wait()[1])
    """
    assert run(script) == "0"


def test_a_fork_never_catches_the_blas_with_a_lock_taken():
    script = """
        problem = rffcast.Problem(X[:30], X[:30, 0])  # so that its routines are many and short
        call_without_end()
        for _ in range(300):
            if os.fork() == 0:
                problem.simulate(N=20, lam=1, trials=1)
                os._exit(0)
            assert os.wait()[1] == 0
        print("done")
    """
    assert run(script) == "done"


@pytest.mark.parametrize(
    "start",
    [
        "call_without_end()",
        "in_background(lambda: [rffcast.kernels(X) and None for _ in iter(int, 1)])",  # it reports no progress
    ],
)
def test_python_exits_while_a_daemon_thread_is_in_a_call(start):
    script = f"""
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)
        slow = Slow()  # finalisation then outlasts the time between reports of progress
        {start}
        print(np.isfinite(answer()).all())
    """
    assert run(script) == "True"


def test_an_exit_handler_may_still_compute():
    assert (
        run("before = answer()", prelude="import atexit; atexit.register(lambda: print(answer() == before))") == "True"
    )


def test_no_thread_is_left_flushing_to_zero():
    script = """
        import ctypes
        from threadpoolctl import threadpool_info
        answer()
        products, tiny = [], 1e-300
        body = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: products.append(tiny * 1e-10))
        body(None)
        for pool in threadpool_info():
            if pool["user_api"] == "openmp":
                ctypes.CDLL(pool["filepath"]).GOMP_parallel(body, None, 2, 0)
        print(min(products) > 0)
    """
    assert run(script) == "True"


def test_threads_that_get_no_core_change_no_bit():
    script = """
        def results():
            fresh = rffcast.Problem(X, X[:, 0], features="random_phase")
            plane = fresh.forecast(N=[50, 400], lam=[0.01, 1], method="spectral", check=False)
            return answer(), plane.loo_mse.tobytes()
        before = results()
        core = {min(os.sched_getaffinity(0))}
        for thread in os.listdir("/proc/self/task"):
            os.sched_setaffinity(int(thread), core)
        print(results() == before)
    """
    assert run(script) == "True"


def test_ctrl_c_stops_a_long_call_and_the_problem_still_works():
    script = """
        before = answer()
        for call in (
            lambda: problem.forecast(N=np.arange(1, 10**5), lam=0.1, method="cholesky"),
            lambda: problem.simulate(N=1000, lam=0.1, trials=10**5),
        ):
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()  # it runs only if the GIL is free
            try:
                call()
            except KeyboardInterrupt:
                print(answer() == before, end=" ")
    """
    assert run(script) == "True True"


def test_a_process_memory_limit_is_seen_before_allocating():
    script = """
        import resource
        rows = np.random.default_rng(0).normal(size=(20_000, 2))
        resource.setrlimit(resource.RLIMIT_AS, (8 * 10**9, 8 * 10**9))
        try:
            rffcast.Problem(rows, rows[:, 0]).forecast(N=10, lam=1)
        except MemoryError as error:
            print(error)
    """
    assert "GB is available: use estimate or simulate" in run(script)


@pytest.mark.parametrize(("megabytes", "outcome"), [(25, "or raise ulimit"), (300, "done"), (2000, "done")])
def test_a_call_under_ulimit_ends_or_is_refused(megabytes, outcome):
    script = f"""
        import resource
        limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + {megabytes} * 10**6
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            answer()
            print("done")
        except MemoryError as error:
            print(error)
    """
    assert outcome in run(script)


def test_a_long_call_draws_a_bar_only_on_a_terminal(monkeypatch, capsys, problem):
    monkeypatch.setattr("rffcast._runtime.progress._DELAY", 0)
    for terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda terminal=terminal: terminal)
        rffcast.recommend(*table()[:2])
        assert ("recommend [#" in capsys.readouterr().err) == terminal


def test_with_no_terminal_a_long_recommend_prints_lines(monkeypatch, capsys):
    monkeypatch.setattr("rffcast._runtime.progress._LINE_EVERY", 0)
    rffcast.recommend(*table()[:2])
    assert capsys.readouterr().err.count("% after") > 2


def test_threads_share_a_problem_and_the_blas_gets_its_threads_back(problem):
    before = threadpool_info()
    calls = [lambda method=method: problem.forecast(**GRID, method=method) for method in ["cholesky", "spectral"] * 4]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda call: call(), calls))
    for result in results:
        assert_same(result, results[0])
    assert threadpool_info() == before


def test_one_thread_gives_the_same_draws(problem):
    with threadpool_limits(1):
        alone = problem.simulate(**GRID, trials=3)
    assert_allclose(problem.simulate(**GRID, trials=3).test_mse_trials, alone.test_mse_trials, rtol=1e-10)


def assert_workers_agree(problem, n_jobs):
    X, y, *_ = table(100)
    found = problem.simulate(**GRID, trials=5, n_jobs=n_jobs), rffcast.recommend(X, y, n_jobs=n_jobs)
    expected = problem.simulate(**GRID, trials=5, n_jobs=1), rffcast.recommend(X, y, n_jobs=1)
    assert_allclose(found[0].test_mse_trials, expected[0].test_mse_trials, rtol=1e-10)
    assert_same(found[0], expected[0], rtol=1e-8)
    assert (found[1].n_components, found[1].alpha) == (expected[1].n_components, expected[1].alpha)
    assert_allclose(found[1].gamma, expected[1].gamma, rtol=1e-6)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblib_workers(problem, backend):
    with joblib.parallel_config(backend=backend):
        assert_workers_agree(problem, 2)


def test_workers_without_a_task_get_no_cores(monkeypatch):
    def limits():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "openmp"}

    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    with joblib.parallel_config(backend="threading"):
        assert list(jobs.run(limits, [(), ()], 4)) == list(jobs.run(limits, [(), ()], 2))


def test_dask_workers_share_cores_only_with_their_own_machine(monkeypatch):
    monkeypatch.setattr("distributed.get_worker", lambda: SimpleNamespace(address="tcp://near:1"))
    cluster = {"tcp://near:1": 2, "tcp://near:2": 1, "tcp://far:1": 16}
    assert [jobs._neighbours(workers, cluster) for workers in (19, 2)] == [3, 2]


def test_a_dask_cluster(problem):
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert_workers_agree(problem, None)
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_pickles(problem):
    forecast = problem.forecast(**GRID)
    assert_same(pickle.loads(pickle.dumps(problem)).forecast(**GRID), forecast, rtol=0, atol=0)
    for result in (forecast, forecast.best().per_size, problem.simulate(**GRID, trials=2)):
        copy = pickle.loads(pickle.dumps(result))
        assert repr(copy) == repr(result)
        assert not copy.test_mse.flags.writeable


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_what_the_first_release_stored_still_opens():
    stored = pickle.loads(Path(__file__).with_name("stored-0.1.pickle").read_bytes())
    assert_same(stored["problem"].forecast(**GRID), stored["forecast"])
    assert_same(stored["problem"].simulate(**GRID, trials=2), stored["simulation"])
    assert_allclose(stored["estimator"].predict(stored["X"]), stored["predictions"])
    assert_array_equal(stored["recommendation"].to_estimator().gamma, stored["recommendation"].gamma)
    assert "n_components" in repr(stored["recommendation"])
    assert stored["recommendation"].plot(Figure().subplots()).lines
    assert stored["pointwise"].to_frame().shape == (25, 2)
