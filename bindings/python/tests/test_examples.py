"""The examples, on the real solvers, with their answers checked here."""

import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest


def run(name):
    source = Path(__file__).parents[1] / "examples" / name
    assert len(source.read_text().splitlines()) < 60
    return runpy.run_path(str(source), run_name="__main__")


def test_the_cart_clears_every_disc_and_c_gives_the_same_path(compile_c):
    cart, spills = run("cart.py"), np.random.default_rng(0).uniform([2, 2, 0.3], [8, 8, 1.2], (2000, 3))
    library = cart["library"]
    ids = library.lookup_many(spills)
    assert (ids >= 0).mean() > 0.98
    for spill, plan in zip(spills[ids >= 0], ids[ids >= 0], strict=True):
        path, discs = library.plans[plan], np.array([spill, *cart["PILLARS"]])
        places = np.linspace(path[:-1], path[1:], 50).reshape(-1, 1, 2)
        assert (np.linalg.norm(places - discs[:, :2], axis=2) > discs[:, 2]).all()
        assert path[[0, -1]].tolist() == [[0.5, 5], [9.5, 5]]

    compile_c("bindings/python/examples/cart.c")
    printed = subprocess.check_output(["./program", "5", "5", "1"], text=True).splitlines()
    assert np.loadtxt(printed) == pytest.approx(library.lookup((5, 5, 1)), abs=1e-3)
    assert subprocess.getstatusoutput("./program 5 5 2") == (1, "stop: outside_axis")


def test_the_vans_serve_every_stop_within_their_capacity():
    vans = run("vans.py")
    for order in np.random.default_rng(0).integers([0, 0, 1], [101, 101, 16], (2000, 3)):
        tour, crates = vans["library"].lookup(order), np.array([*vans["STOPS"], order])[:, 2]
        trips = np.split(tour, np.flatnonzero(tour == 0))[1:-1]
        assert sorted(tour[tour > 0]) == list(range(1, 22))
        assert len(trips) <= 4 and max(crates[trip].sum() for trip in trips) <= 40
