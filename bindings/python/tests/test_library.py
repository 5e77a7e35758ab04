"""Lookups, files and pictures."""

import math
import os
import pickle
from pathlib import Path
from xml.etree import ElementTree

import gates
import numpy as np
import pytest

import planlib
from planlib import Axis, Library, LoadError


@pytest.mark.parametrize(
    ("reading", "name", "axis"),
    [
        ((math.nan, 1), "not_a_number", 0),
        ((5, 10), "outside_axis", 1),
        ((5, 1.5), "between_values", 1),
        ((5, 9), "no_plan_known", None),
    ],
)
def test_a_miss_is_named(library, reading, name, axis):
    with pytest.raises(planlib.Miss, match=name) as raised:
        library.lookup(reading)
    assert (raised.value.name, raised.value.axis) == (name, axis)
    (code,) = library.lookup_many([reading])
    assert planlib.MISSES[code] == name
    with pytest.raises(IndexError):
        library.plans[code]


def test_readings_come_in_any_type_and_layout(library):
    readings = np.array([[1, 2], [6, 2], [9, 7], [9, 8]])
    log = np.array([(0, reading) for reading in readings], [("flag", "u1"), ("reading", "f8", 2)])
    for many in readings, readings.tolist(), np.float32(readings), np.asfortranarray(readings, float), log["reading"]:
        assert [library.plans[it][0, 0] for it in library.lookup_many(many)] == [1, 6, 9, 3.5]
        assert [library.lookup(one)[0, 0] for one in many] == [1, 6, 9, 3.5]
    assert library.lookup({"tonnes": 2, "x": 9})[0, 0] == 9
    assert planlib.MISSES[library.lookup_many(np.ma.masked_equal(readings, 1))[0]] == "not_a_number"
    assert library.lookup_many(np.empty((0, 2))).shape == (0,)
    with pytest.raises(ValueError, match=r"\(rows, 2\)"):
        library.lookup_many(readings.T)
    with pytest.raises(planlib.Miss, match="wrong_feature_count"):
        library.lookup([1])
    with pytest.raises(TypeError, match=r'each of \["x", "tonnes"\], not 0.3'):
        library.lookup(0.3)


def test_threads_share_a_large_array_without_changing_an_answer(library):
    readings = np.random.default_rng(0).integers(0, 11, (300_001, 2))
    in_parts = [library.lookup_many(part) for part in np.array_split(readings, 10)]
    assert np.array_equal(library.lookup_many(readings), np.concatenate(in_parts))


def test_a_library_survives_a_file_and_a_pickle(library):
    library.save("gates.plans")
    for copy in Library.load(Path("gates.plans"), gates.WORLD, gates.AXES), pickle.loads(pickle.dumps(library)):
        assert np.array_equal(copy.plans, library.plans) and copy.to_image() == library.to_image()
        assert (copy.world, copy.axes, copy.report) == (gates.WORLD, gates.AXES, None)


def test_axes_and_worlds_pickle_for_an_executor():
    axes = [*gates.AXES, Axis.periodic("heading", 0, 360, 72, margin=2), Axis.choice("load", ["empty", "full"])]
    assert pickle.loads(pickle.dumps((axes, gates.WORLD))) == (axes, gates.WORLD)
    assert repr(axes[1]) == "Axis.int('tonnes', 1, 9)"


def test_a_failed_save_leaves_the_old_file(library, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("gates.plans").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="gates.plans"):
        library.save("gates.plans")
    assert (os.listdir(), Path("gates.plans").read_text()) == (["gates.plans"], "old")


@pytest.mark.parametrize(
    ("end", "world", "axes", "message"),
    [
        (None, planlib.World("test.gates/1", {"gates": gates.GATES[:3]}), None, "another world"),
        (None, gates.WORLD, ["tonnes", "x"], "other axes"),
        (None, gates.WORLD, [Axis.real("x", 0, 11), gates.AXES[1]], "another space"),
        (-1, gates.WORLD, None, "cut short"),
    ],
)
def test_a_wrong_blob_is_refused(library, end, world, axes, message):
    with pytest.raises(LoadError, match=message):
        Library.from_bytes(library.to_bytes()[:end], world, axes)


def test_a_notebook_gets_a_picture(library):
    assert ElementTree.fromstring(library._repr_svg_()).tag.endswith("svg")
    words = "".join(ElementTree.fromstring(library.to_svg(["x"], hold={"tonnes": 4}, title="<Gates>")).itertext())
    assert "<Gates>" in words and "tonnes = 4" in words
