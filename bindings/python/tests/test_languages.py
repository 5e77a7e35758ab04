"""Blobs and images cross between Python, Rust and C."""

import json
import subprocess
from pathlib import Path

import gates
import numpy as np
import pytest

import planlib


def test_python_rust_and_c_agree_on_100_000_readings(library, peer, compile_c):
    random = np.random.default_rng(0)
    borders = np.nextafter(random.integers(0, 257, 30_000) * 10 / 256, random.choice([-99, 99], 30_000))
    places = np.concatenate([random.uniform(-1, 11, 69_000), borders, np.full(1000, np.nan)])
    readings = np.column_stack([places, random.choice([*range(11), 2.5], 100_000)])
    ids = library.lookup_many(readings).tolist()
    answers = [planlib.MISSES.get(it) or library.plans[it].tolist() for it in ids]
    assert len(set(ids)) >= 8

    # Rust makes the world from its own data.
    library.save("blob")
    readings.tofile("f64")
    assert [json.loads(line) if "[" in line else line for line in peer("answer", "blob", "f64")] == answers

    library.export("image")
    Path("f32").touch()
    Path("i32").touch()
    compile_c("bindings/c/tests/answers.c")
    lines = subprocess.check_output(["./program", ".", f"{gates.WORLD.digest:032x}", "x", "tonnes"], text=True)
    found = [line.split()[-8:] for line in lines.splitlines()]
    assert [int(it[2]) if it[0] == "ok" else it[0] for it in found] == [planlib.MISSES.get(it, it) for it in ids]


def test_rusts_blobs_load_as_arrays(peer):
    peer("build", ".")
    rows = np.array([[9.0, 7.0], [9.0, 0.0], [5.0, -1.0]])
    expected = {"rows": rows, "floats": rows.ravel(), "ints": np.int64(rows.ravel()), "pairs": np.float32(rows)}
    for name, plan in expected.items():
        np.testing.assert_array_equal(
            planlib.Library.load(name, gates.WORLD, gates.AXES).lookup((8, 6)), plan, strict=True
        )
        with pytest.raises(planlib.LoadError, match="another world"):
            planlib.Library.load(name, "test.gates/1")
    with pytest.raises(planlib.LoadError, match="not arrays"):
        planlib.Library.load("text", gates.WORLD)


@pytest.mark.parametrize(("kind", "printed"), [(int, "[9, 7]"), (float, "[9.0, 7.0]")])
def test_flat_plans_load_in_rust_as_plain_vectors(peer, kind, printed):
    def solve(point):
        return (plan := gates.solve(point)) and np.array(plan[0], kind)

    library = gates.build(
        solve,
        lambda plan, point: gates.cost([plan], point),
        holds_over=lambda plan, low, high: gates.holds_over([plan], low, high),
    )
    library.save("blob")
    np.array([8.0, 6.0]).tofile("readings")
    assert peer(f"answer-{kind.__name__}s", "blob", "readings") == [printed]
