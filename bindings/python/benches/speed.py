"""The speed of callbacks and lookups, beside Rust and scikit-learn. Run `python -m benches.speed`."""

import os
import subprocess
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import planlib
from benches.loss import spread
from examples import cart, vans

READINGS, LONE_READINGS = 1_000_000, 10_000
PEER = ["cargo", "run", "--quiet", "--release", "-p", "planlib", "--all-features", "--example", "python_peer", "--"]


def least_seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=50))


def callbacks(name: str, as_plan: Callable[[tuple], object], cost: Callable[..., float]) -> None:
    """The build times each call from Rust, so this covers the GIL, the arguments and the result."""
    axes, runs = [planlib.Axis.real(name, 0, 1) for name in "xyz"], []
    plan, point = as_plan((0.1, 0.2, 0.3)), (0.3, 0.2, 0.1)
    own = least_seconds(lambda: [cost(plan, point) for _ in range(LONE_READINGS)]) / LONE_READINGS
    for _ in range(3):
        started = time.perf_counter()
        report = planlib.build(as_plan, cost, axes, world="bench", holds_over=lambda *_: True, progress=False).report
        runs.append(np.array([report.domain_seconds, time.perf_counter() - started]) / report.domain_calls)
    call, whole = 1e6 * np.min(runs, 0)
    print(f"cost on {name}: {call:.2f} us a call, {1e6 * own:.2f} of it its own; the whole build, {whole:.1f} a call")


def lookups(example: ModuleType) -> None:
    library, readings = example.build(), spread(example.AXES, np.random.default_rng(0).random((READINGS, 3)))
    with tempfile.TemporaryDirectory() as folder:
        library.save(blob := Path(folder, "blob"))
        readings.tofile(file := Path(folder, "readings"))
        rust = float(subprocess.check_output([*PEER, "time", blob, file]))
    ours, cores = least_seconds(lambda: library.lookup_many(readings)), os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    alone = least_seconds(lambda: library.lookup_many(readings))
    os.sched_setaffinity(0, cores)
    # The tree has one point for each solver call, and gets the f32 that it works in.
    points, narrow = readings[: library.report.solver_calls], readings.astype(np.float32)
    tree = DecisionTreeClassifier(random_state=0).fit(points, library.lookup_many(points))
    predict, apply = least_seconds(lambda: tree.predict(narrow)), least_seconds(lambda: tree.apply(narrow))
    print(library)
    for name, seconds in (f"{len(cores)} cores", ours), ("1 core", alone):
        print(f"  lookup_many on {name}: {1e9 * seconds / READINGS:.1f} ns, {seconds / rust:.2f} of Rust's on one;")
        print(
            f"    scikit-learn's predict takes {predict / seconds:.1f} times as long, its apply {apply / seconds:.1f}"
        )

    answered = readings[library.lookup_many(readings) >= 0][:LONE_READINGS]
    for kind in tuple, list, np.array:
        lone = [kind(reading) for reading in answered.tolist()]
        seconds = least_seconds(lambda lone=lone: [library.lookup(reading) for reading in lone])
        print(f"  lookup of one {kind.__name__}: {1e9 * seconds / len(lone):.0f} ns")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    callbacks("a list of 24", lambda at: [*at] * 8, lambda plan, at: 1 + abs(plan[0] - at[0]) + abs(plan[1] - at[1]))
    callbacks("20 lists of 3", lambda at: [at] * 20, lambda plan, at: 1 + abs(plan[0][0] - at[0]))
    callbacks("an array of 20 by 3", lambda at: np.array([at] * 20), lambda plan, at: 1 + abs(plan[0, 0] - at[0]))
    for example in cart, vans:
        lookups(example)
