"""The loss of both examples, beside trees from scikit-learn and dtControl. Run `python -m benches.loss [SEEDS]`."""

import sys
import warnings
from collections import defaultdict
from types import ModuleType

import numpy as np
from scipy.stats import qmc

import planlib
from benches import baselines
from examples import cart, vans

TEST_POINTS = 1000


def spread(axes: list[planlib.Axis], fractions: np.ndarray) -> np.ndarray:
    """Points of the space, from those of the unit cube."""
    low, high = np.array([(axis.low, axis.high) for axis in axes]).T
    is_whole = np.array([axis == planlib.Axis.int(axis.name, int(axis.low), int(axis.high)) for axis in axes])
    points = low + fractions * (high - low + is_whole)
    return np.where(is_whole, np.floor(points), points)


def solved(example: ModuleType, points: np.ndarray) -> list[list]:
    """The distinct plans that the solver finds."""
    plans = []
    for x, y, last in points.tolist():
        try:
            plan = example.solve((x, y, int(last) if example is vans else last))
        except planlib.SolverFailed:
            continue
        plans += [plan] * (plan not in plans)
    return plans


def costs(example: ModuleType, plans: list[list], points: np.ndarray) -> np.ndarray:
    """A row for each point and a column for each plan, with infinity where it is infeasible."""
    table = np.array([[example.cost(plan, point) for plan in plans] for point in points.tolist()], dtype=float)
    return np.nan_to_num(table, nan=np.inf)


def losses(table: np.ndarray) -> np.ndarray:
    """Each plan's loss beside the best in its row. An infeasible one loses all."""
    return np.nan_to_num(table / table.min(1, keepdims=True) - 1, nan=1, posinf=1)


def score(answers: np.ndarray, is_miss: np.ndarray, reference: np.ndarray) -> list[float]:
    """The loss, the worst loss, and the shares of infeasible answers and of misses, in percent."""
    is_infeasible = np.isinf(answers) & ~is_miss
    regret = np.where(is_miss | is_infeasible, reference, answers - reference)
    shares = regret.sum() / reference.sum(), (regret / reference).max(), is_infeasible.mean(), is_miss.mean()
    return [100 * share for share in shares]


def compare(example: ModuleType, seeds: int) -> None:
    readings = spread(example.AXES, np.random.default_rng(0).random((TEST_POINTS, 3)))
    reference = costs(example, solved(example, readings), readings).min(1)
    readings, reference = readings[np.isfinite(reference)], reference[np.isfinite(reference)]
    rows, never = np.arange(len(readings)), np.zeros(len(readings), bool)

    scores: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(seeds):
        library = example.build(seed)
        ids, table = library.lookup_many(readings), costs(example, [it.tolist() for it in library.plans], readings)
        scores["planlib"]["the example's"].append(score(table[rows, ids.clip(0)], ids < 0, reference))

        sobol, calls = qmc.Sobol(3, rng=seed), library.report.solver_calls
        points = spread(example.AXES, sobol.random(calls))
        plans = solved(example, points)
        more = np.vstack(
            [points, spread(example.AXES, sobol.random(library.report.domain_calls // len(plans) - calls))]
        )
        table, known = costs(example, plans, readings), losses(costs(example, plans, more))
        for count, suffix in (calls, ""), (len(more), ", and as many cost calls"):
            for name, learn in ("scikit-learn", baselines.scikit_learn), ("dtControl", baselines.dtcontrol):
                for setting, policy in learn(more[:count], known[:count]):
                    scores[name + suffix][setting].append(score(table[rows, policy(readings)], never, reference))

    print(f"\n| {example.__name__} | loss | worst | infeasible | missed | ours over theirs | best setting |")
    ours = np.mean(scores["planlib"]["the example's"], 0)[0]
    for name, settings in scores.items():
        # A baseline's setting is picked on the test points themselves, which can only flatter it.
        shares, setting = min((np.mean(runs, 0).tolist(), setting) for setting, runs in settings.items())
        print(f"| {name}", *(f"{it:.2f}%" for it in shares), f"{ours / shares[0]:.2f}", f"{setting} |", sep=" | ")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for example in cart, vans:
        compare(example, int(sys.argv[1]) if sys.argv[1:] else 3)
