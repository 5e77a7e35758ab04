"""Motion planning with OMPL: a cart crosses a hall of pillars, and a spill of any size may lie anywhere in it."""

import math
from itertools import count, pairwise

from ompl import base, geometric, util

import planlib

START, GOAL, PILLARS = (0.5, 5.0), (9.5, 5.0), [(3.0, 6.0, 0.8), (4.0, 2.8, 0.9), (6.0, 4.6, 0.8), (7.5, 7.5, 1.0)]
AXES = [planlib.Axis.real("x", 2, 8), planlib.Axis.real("y", 2, 8), planlib.Axis.real("radius", 0.3, 1.2, cells=32)]
WORLD = planlib.World("example.cart/1", (START, GOAL, PILLARS))
Path = list[list[float]]
Disc = tuple[float, float, float]
util.setLogLevel(util.LOG_WARN)
util.RNG.setSeed(1)


def solve(spill: Disc) -> Path:
    """OMPL checks a state every 14 cm, so each keeps 5 cm clear."""
    hall, discs, steps = base.RealVectorStateSpace(2), [spill, *PILLARS], count()
    hall.setBounds(0, 10)
    task, start, goal = geometric.SimpleSetup(hall), hall.allocState(), hall.allocState()
    (start[0], start[1]), (goal[0], goal[1]) = START, GOAL
    task.setStartAndGoalStates(start, goal)
    task.setStateValidityChecker(lambda at: all(math.hypot(at[0] - x, at[1] - y) > r + 0.05 for x, y, r in discs))
    task.setPlanner(geometric.BITstar(task.getSpaceInformation()))
    task.solve(base.PlannerTerminationCondition(lambda: next(steps) > 500))
    if not task.haveExactSolutionPath():
        raise planlib.SolverFailed("no path in 500 steps")
    task.getPathSimplifier().partialShortcutPath(path := task.getSolutionPath(), 50, 50)
    task.getPathSimplifier().reduceVertices(path)
    return [[at[0], at[1]] for at in path.getStates()]


def clearance(path: Path, spill: Disc) -> float:
    """The gap between the path and the spill. The solver has seen to the pillars."""
    centre, gap = complex(spill[0], spill[1]), math.inf
    for a, b in pairwise(complex(*at) for at in path):
        along = ((centre - a) / (b - a)).real if a != b else 0
        gap = min(gap, abs(a + min(max(along, 0), 1) * (b - a) - centre))
    return gap - spill[2]


def cost(path: Path, spill: Disc) -> float | None:
    return sum(math.dist(a, b) for a, b in pairwise(path)) if clearance(path, spill) > 0 else None


def build(seed: int = 0) -> planlib.Library:
    slopes = [1, 1, 1]  # A spill that moves or grows by a metre comes at most a metre nearer.
    budget = planlib.Settings(solver_calls=60, cost_calls=200_000, seed=seed)
    return planlib.build(solve, cost, AXES, world=WORLD, clearance=clearance, clearance_slopes=slopes, **budget)


if __name__ == "__main__":
    library = build()
    print(library.report, library.lookup((5, 5, 1)), sep="\n")
    library.export("cart.h", answers_only=True)  # for cart.c
