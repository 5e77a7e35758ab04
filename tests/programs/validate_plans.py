"""Checks plans with unified-planning's validator.

Standard input is JSON: {"domain": PDDL, "problem": PDDL, "predicate": NAME, "cases": [{"starts": {PASSENGER: FLOOR},
"plan": PDDL}]}. Each case moves some passengers, whose floors the predicate gives, and then checks its plan. Standard
output is a JSON list with each plan's cost, or null for a plan that is not valid.
"""

import json
import sys
import warnings

from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader


def cost(reader, problem, waits, case):
    for passenger, start in case["starts"].items():
        for floor in problem.objects(waits.signature[1].type):
            problem.set_initial_value(waits(problem.object(passenger), floor), floor.name == start)
    validator = SequentialPlanValidator()
    # Its checks refuse any problem that leaves a function undefined, as between floors that no lift joins.
    validator.skip_checks = True
    result = validator.validate(problem, reader.parse_plan_string(problem, case["plan"]))
    if result.status != ValidationResultStatus.VALID:
        return None
    (total,) = result.metric_evaluations.values()
    return float(total)


def main():
    warnings.simplefilter("ignore")
    request, reader = json.load(sys.stdin), PDDLReader()
    problem = reader.parse_problem_string(request["domain"], request["problem"])
    waits = problem.fluent(request["predicate"])
    json.dump([cost(reader, problem, waits, case) for case in request["cases"]], sys.stdout)


if __name__ == "__main__":
    main()
