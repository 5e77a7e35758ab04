"""What a build takes, gives and refuses."""

import math
import os

import gates
import numpy as np
import pytest

import planlib


def test_every_answer_is_feasible_and_near_the_best_by_brute_force(library):
    for x in np.linspace(0, 10, 201):
        for tonnes in range(1, 9):
            best = min(1 + abs(x - gate) for gate, most in gates.GATES if tonnes <= most)
            assert gates.cost(library.lookup((x, tonnes)), (x, tonnes)) == pytest.approx(best, abs=0.2)


def test_a_clearance_proves_plans_with_a_margin():
    def clearance(lane, crate):
        return abs(crate[0] - lane[0]) - 0.4

    library = planlib.build(
        lambda crate: next([lane] for lane in range(3) if clearance([lane], crate) > 0),
        lambda lane, crate: 10 + lane[0] if clearance(lane, crate) > 0 else None,
        [planlib.Axis.real("across", -1, 3, margin=0.05)],
        world="lanes",
        clearance=clearance,
        clearance_slopes=[1],
        solver_calls=20,
    )
    assert [library.lookup([across])[0] for across in (0.3, 0.43, 0.5)] == [1, 1, 0]


@pytest.mark.parametrize(
    "plan", [[3, 1], [0.5, 2], [], [[1, 2, 3], [4, 5, 6]], np.ones((3, 1)), np.ones((2, 3), np.float32).T, np.arange(4)]
)
def test_a_plan_keeps_its_shape_and_kind(plan):
    def cost(given, point):
        assert type(given) is type(plan) and np.array_equal(given, plan)
        assert [type(value) for value in point] == [int, int]
        return 1

    axes = [planlib.Axis.choice("load", ["empty", "full"]), planlib.Axis.int("floor", 0, 2)]
    found = planlib.build(lambda _: plan, cost, axes, world="shapes").lookup([1, 2])
    assert np.array_equal(found, plan) and found.dtype.kind == np.asarray(plan).dtype.kind


def test_ints_beside_floats_become_floats_but_flat_plans_and_rows_do_not_mix():
    def build(plans, **settings):
        axes = [planlib.Axis.int("side", 0, 1)]
        return planlib.build(
            lambda at: plans[at[0]], lambda plan, at: abs(np.sum(plan) - at[0]), axes, world="mix", **settings
        )

    for _ in range(2):
        assert np.array_equal([build([[0], [1.25]], journal="mixed").lookup([at]) for at in (0, 1)], [[0], [1.25]])
    build([[0], [1]], journal="flat", solver_calls=1)
    for plans, settings in ([[0], [[1]]], {}), ([[[0]], [[1]]], {"journal": "flat"}):
        with pytest.raises(TypeError, match="same dimensions"):
            build(plans, **settings)


def test_a_callback_cannot_change_a_plan(library):
    def cost(plan, point):
        answer, plan[0][0] = gates.cost(plan, point), 99
        return answer

    assert gates.build(cost=cost).to_bytes() == library.to_bytes()
    with pytest.raises(ValueError, match="read-only"):
        gates.build(lambda point: (plan := gates.solve(point)) and np.array(plan), cost)


def test_budgets_are_hard_and_reported():
    solved, asked = [], []
    report = gates.build(
        lambda point: solved.append(point) or gates.solve(point),
        lambda plan, point: asked.append(point) or gates.cost(plan, point),
        holds_over=lambda plan, low, high: asked.append(low) or gates.holds_over(plan, low, high),
        solver_calls=12,
        cost_calls=1500,
        solve_at=np.array([[2.5, 4]]),
    ).report
    assert (solved[0], len(solved), report.solver_calls) == ((2.5, 4), 12, 12)
    assert 1000 < len(asked) <= report.domain_calls <= 1500
    assert os.listdir() == []


def test_a_solver_that_gives_up_is_counted():
    def solve(point):
        if point[1] == 1:
            given_up.append(point)
            raise planlib.SolverFailed("timed out")
        return gates.solve(point)

    given_up = []
    assert gates.build(solve).report.failed_calls == len(given_up) > 0


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"solve": lambda _: "north"}, TypeError, "a plan is a list or an array.*'north'"),
        ({"solve": lambda _: [[1, 9], [2]]}, TypeError, "rows of one length"),
        ({"solve": lambda _: None}, planlib.BuildError, "found no plan"),
        ({"cost": lambda *_: False}, TypeError, "cost must return a number or None, not False"),
        ({"cost": lambda *_: math.inf}, planlib.BuildError, "None for an infeasible plan"),
        ({"holds_over": lambda *_: 0.5}, TypeError, "must return a bool"),
        ({"holds_over": lambda *_: True}, planlib.BuildError, "holds_over says"),
        ({"holds_over": None}, planlib.BuildError, "implement clearance or holds_over"),
        ({"clearance": lambda *_: 1.0}, planlib.BuildError, "clearance_slopes"),
        ({"solver_cals": 5}, TypeError, "solver_cals"),
        ({"solver_calls": 0}, planlib.BuildError, "solver_calls must be"),
        ({"time_limit": -1}, ValueError, "time_limit"),
    ],
)
def test_a_mistake_is_named(settings, error, message):
    with pytest.raises(error, match=message):
        gates.build(**settings)
