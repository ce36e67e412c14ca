"""On a busy machine, all threads must not be much slower than one."""

import os
import statistics
import subprocess
import sys
import timeit
from contextlib import ExitStack, contextmanager

import data
import pytest
import rffcast
from threadpoolctl import threadpool_limits

# Each ends when its standard input closes.
RIVAL = "import os, sys, threading; threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0))).start()\n"
BUSY = "print(flush=True)\nwhile True: pass"
FORECASTING = """
import rffcast, numpy as np
X = np.random.default_rng(0).normal(size=(1000, 20)) / 4
print(flush=True)
while True: rffcast.Problem(X, X[:, 0]).forecast(N=100, lam=0.1, check=False)
"""


@contextmanager
def beside(scripts):
    with ExitStack() as stack:
        for script in scripts:
            command = [sys.executable, "-c", RIVAL + script]
            rival = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            rival.stdout.readline()
        yield


def calls():
    """Many short loops, many long ones, a lone band reduction, and a singular value decomposition."""
    tiny, small, large = (data.problem(n, 8) for n in (64, 300, 1300))
    grid = {"N": [50, 400], "lam": [0.01, 1], "method": "spectral", "check": False}
    return [
        lambda: [rffcast.Problem(*tiny).forecast(N=32, lam=1e-3) for _ in range(100)],
        lambda: [rffcast.Problem(*small).forecast(N=100, lam=1e-3) for _ in range(15)],
        lambda: rffcast.Problem(*large).forecast(N=300, lam=1e-3),
        lambda: rffcast.Problem(*large, features="random_phase").forecast(**grid),
        lambda: rffcast.RFFRidge(900, alpha=0, gamma=0.01, random_state=0).fit(*large[:2]),
    ]


@pytest.mark.parametrize(
    ("rivals", "scripts"),
    [("a busy loop for each core", [BUSY] * len(os.sched_getaffinity(0))), ("another forecast", [FORECASTING])],
    ids=["loops", "forecast"],
)
def test_load(case, rivals, scripts):
    def ratio(call):
        with threadpool_limits(1):
            alone = timeit.timeit(call, number=1)
        return timeit.timeit(call, number=1) / alone

    work = calls()
    with beside(scripts):
        worst = max(statistics.median(ratio(call) for _ in range(3)) for call in work)
    case.time(work[0], once=True)
    case.target(f"Beside {rivals}: time over one thread's, worst of 5 calls", worst, "×", most=1.5)
