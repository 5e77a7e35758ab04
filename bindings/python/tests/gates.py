"""A lorry picks the nearest gate that takes its weight. tests/programs/python_peer.rs has the same domain in Rust."""

import planlib

GATES = [(1.0, 3), (3.5, 8), (6.0, 5), (9.0, 7)]  # where each is, and the most tonnes that it takes
WORLD = planlib.World("test.gates/1", {"gates": GATES})
AXES = [planlib.Axis.real("x", 0, 10), planlib.Axis.int("tonnes", 1, 9)]


def solve(point):
    plans = [[[x, tonnes], [x, 0.0], [5.0, -1.0]] for x, tonnes in GATES if point[1] <= tonnes]
    return min(plans, key=lambda plan: cost(plan, point), default=None)


def cost(plan, point):
    return 1 + abs(point[0] - plan[0][0]) if point[1] <= plan[0][1] else None


def holds_over(plan, low, high):
    return bool(high[1] <= plan[0][1])


def build(solve=solve, cost=cost, **settings):
    usual = {"world": WORLD, "holds_over": holds_over, "solver_calls": 24, "cost_calls": 5000}
    return planlib.build(solve, cost, AXES, **usual | settings)
