"""Call a slow planner a few times offline, then look feasible, near-best plans up in nanoseconds."""

from ._build import Settings, build
from ._errors import BuildError, LoadError, Miss, SolverFailed
from ._native import Axis, Library, Report, World
from ._native import miss_names as _miss_names

MISSES = _miss_names()
"""The name of each miss, by the negative number that `Library.lookup_many` gives for it."""

__all__ = [
    "MISSES",
    "Axis",
    "BuildError",
    "Library",
    "LoadError",
    "Miss",
    "Report",
    "Settings",
    "SolverFailed",
    "World",
    "build",
]
