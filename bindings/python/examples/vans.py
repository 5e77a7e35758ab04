"""Vehicle routing with PyVRP: four vans serve 20 customers, and one more may order from anywhere in town."""

import math
import random
from itertools import pairwise, product

from pyvrp import Model
from pyvrp.stop import MaxIterations

import planlib

VANS, CAPACITY, rng = 4, 40, random.Random(1)
STOPS = [(50, 50, 0)] + [(rng.randint(0, 100), rng.randint(0, 100), rng.randint(1, 9)) for _ in range(20)]
AXES = [planlib.Axis.real("x", 0, 100), planlib.Axis.real("y", 0, 100), planlib.Axis.int("crates", 1, 15)]
WORLD = planlib.World("example.vans/1", (VANS, CAPACITY, STOPS))
Tour = list[int]  # Stop 0 is the depot, between trips, and stop 21 is the order.
Order = tuple[float, float, int]


def solve(order: Order) -> Tour:
    model, stops = Model(), [*STOPS, order]
    places = [model.add_location(x, y) for x, y, _ in stops]
    model.add_depot(places[0])
    model.add_vehicle_type(VANS, CAPACITY)
    for place, (_, _, crates) in zip(places[1:], stops[1:], strict=True):
        model.add_client(place, delivery=crates)
    for a, b in product(places, places):
        model.add_edge(a, b, round(100 * math.hypot(a.x - b.x, a.y - b.y)))
    best = model.solve(MaxIterations(200), display=False).best
    trips = [[visit.idx + 1 for visit in route if visit.is_client()] for route in best.routes()]
    return [0] + [stop for trip in sorted(min(trip, trip[::-1]) for trip in trips) for stop in [*trip, 0]]


def holds_over(tour: Tour, low: Order, high: Order) -> bool:
    """Whether the vans have room for the largest order. Its place does not matter."""
    stops, load = [*STOPS, high], 0
    return all((load := load + stops[stop][2] if stop else 0) <= CAPACITY for stop in tour)


def cost(tour: Tour, order: Order) -> float | None:
    stops = [*STOPS, order]
    legs = pairwise(stops[stop][:2] for stop in tour)
    return sum(math.dist(*leg) for leg in legs) if holds_over(tour, order, order) else None


def build(seed: int = 0) -> planlib.Library:
    budget = planlib.Settings(solver_calls=60, cost_calls=200_000, seed=seed)
    return planlib.build(solve, cost, AXES, world=WORLD, holds_over=holds_over, **budget)


if __name__ == "__main__":
    library = build()
    print(library.report, library.lookup((31.5, 58, 12)), sep="\n")
    library.save("vans.plans")  # In Rust, a PlanLibrary<Vec<i64>>.
