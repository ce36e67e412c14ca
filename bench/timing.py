"""Clocks, the unit G, and peak memory."""

import ctypes
import re
import time
from pathlib import Path

import numpy as np
from scipy.linalg import blas


def seconds(function, budget=1.0):
    """The best of as many runs as fit in the budget, and at least one."""
    time.sleep(0.15)  # lets the spinning threads of the last BLAS call go to sleep
    times = []
    while sum(times) < budget and len(times) < 200:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def gemm(n):
    """G: one n×n×n product of doubles, on the threads allowed now."""
    A = np.asfortranarray(np.random.default_rng(0).normal(size=(n, n)))
    C = A.copy("F")
    return seconds(lambda: blas.dgemm(1, A, A, c=C, overwrite_c=True), 0.3 if n < 1500 else 1.5)


def peak_bytes(function):
    """How far the resident memory rises above what the process held before."""

    def status(key):
        return 1024 * int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1])

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    function()
    return status("VmHWM") - before


def duration(value):
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"
