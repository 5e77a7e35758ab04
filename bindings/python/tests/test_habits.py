"""Exceptions, Ctrl-C, executors, the GIL and the progress bar."""

import os
import signal
import sys
import threading
import time
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count

import gates
import numpy as np
import pytest


def recording(solved):
    return lambda point: solved.append(point) or gates.solve(point)


def call_at(name, share):
    """The number of the call of a callback that comes at this share of them all."""
    calls = count()
    gates.build(**{name: lambda *arguments: (next(calls), getattr(gates, name)(*arguments))[1]})
    return int(share * next(calls))


def assert_resumes(journal, solved, library):
    """The next build repeats no call, and gives the library of an unbroken one."""
    resumed = gates.build(recording(solved), journal=journal)
    assert len(solved) == len(set(solved)) == 24
    assert resumed.to_bytes() == library.to_bytes()


@pytest.mark.parametrize(("name", "share"), [("solve", 0.4), ("cost", 0), ("cost", 0.9), ("holds_over", 0.5)])
def test_an_exception_keeps_its_traceback_and_loses_nothing(name, share, library, capfd):
    solved, calls, call = [], count(), call_at(name, share)
    callbacks = {"solve": recording(solved), "cost": gates.cost, "holds_over": gates.holds_over}

    def faulty(*arguments):
        return 1 / 0 if next(calls) == call else callbacks[name](*arguments)

    with pytest.raises(ZeroDivisionError) as raised:
        gates.build(**callbacks | {name: faulty})
    assert traceback.extract_tb(raised.tb)[-1].name == "faulty"
    assert next(calls) == call + 1 and capfd.readouterr().err == ""
    assert raised.value.journal in raised.value.__notes__[0]
    assert_resumes(raised.value.journal, solved, library)


@pytest.mark.parametrize(("name", "share"), [("solve", 0.4), ("cost", 0.9)])
def test_ctrl_c_stops_once_the_running_callback_returns(name, share, library):
    solved, calls, call, handled = [], count(), call_at(name, share), threading.Event()
    callbacks = {"solve": recording(solved), "cost": gates.cost}

    def interrupted(*arguments):
        if next(calls) == call:
            os.kill(os.getpid(), signal.SIGINT)
            handled.wait(30)
            time.sleep(0.2)
        return callbacks[name](*arguments)

    def handle(*arguments):
        handled.set()
        signal.default_int_handler(*arguments)

    usual = signal.signal(signal.SIGINT, handle)
    with pytest.raises(KeyboardInterrupt) as raised:
        gates.build(**callbacks | {name: interrupted})
    signal.signal(signal.SIGINT, usual)
    assert next(calls) == call + 1
    assert threading.active_count() == 1
    assert_resumes(raised.value.journal, solved, library)


def solve_elsewhere(point):
    assert os.getpid() != int(os.environ["BUILDING_PROCESS"])
    return gates.solve(point)


def fail_elsewhere(point):
    raise OSError("no licence")


def test_a_process_pool_gives_the_same_library_and_its_own_tracebacks(library, monkeypatch):
    monkeypatch.setenv("BUILDING_PROCESS", str(os.getpid()))
    with ProcessPoolExecutor(3) as pool:
        assert gates.build(solve_elsewhere, executor=pool).to_bytes() == library.to_bytes()
        with pytest.raises(OSError, match="no licence") as raised:
            gates.build(fail_elsewhere, executor=pool)
    assert "fail_elsewhere" in str(raised.value.__cause__)


def test_an_executor_runs_a_whole_batch_at_once_and_cost_runs_alone():
    together, alone, calls, costed = threading.Barrier(6, timeout=30), threading.Lock(), count(), count()

    def solve(point):
        if next(calls) < 6:
            together.wait()
        return gates.solve(point)

    def cost(plan, point):
        assert alone.acquire(blocking=False)
        time.sleep(0.01 if next(costed) < 12 else 0)
        alone.release()
        return gates.cost(plan, point)

    with ThreadPoolExecutor(6) as pool:
        assert gates.build(solve, cost, executor=pool, batch_size=6).report.solver_calls == 24


def test_other_threads_run_during_many_lookups(library):
    readings, go, ran = np.ones((100_000, 2)), threading.Event(), []
    library.lookup_many(readings)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now no thread takes the GIL from another.
    try:
        other = threading.Thread(target=lambda: ran.append(go.wait()))
        other.start()
        go.set()
        assert any(library.lookup_many(readings) is not None and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(usual)
    other.join()


def test_the_bar_is_drawn_only_where_it_is_wanted(capfd):
    gates.build()
    assert capfd.readouterr().err == ""
    gates.build(progress=True)
    assert "24/24 solver calls" in capfd.readouterr().err
