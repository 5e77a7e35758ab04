"""The one call that builds, with Python's habits: a progress bar, Ctrl-C, exceptions and executors."""

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from contextvars import copy_context
from threading import Thread
from typing import Any, TypedDict, TypeVar, Unpack

from numpy.typing import ArrayLike

from ._native import Axis, Build, Library, World
from ._progress import bar

Plan = TypeVar("Plan", bound=ArrayLike)
Point = tuple[Any, ...]  # an int for each integer or choice axis, and a float for each other

_TICK_SECONDS = 0.1


class Settings(TypedDict, total=False):
    """The keywords of `build` that are methods of Rust's `Builder`. `None` leaves one at its default.

    Attributes:
        solver_calls: A hard cap on calls of `solve`; 100 by default.
        cost_calls: A hard cap on calls of `cost`, `holds_over` and `clearance` together; none by default.
        time_limit: Seconds after which the build ends with the best library so far. It waits for a running `solve`.
        seed: The seed of all random choices; 0 by default.
        threads: How many calls of `solve` run at once; by default 1, or the executor's workers.
        batch_size: How many calls are asked for at once. More keep workers busy, and fewer learn more from each.
        solve_at: Points that are solved first. There the library is as good as the solver, or the build fails.
        recorded: Points that have really happened. The build spends its calls and regions where they lie.
        warm_plans: Plans to start from. They are costed and proven afresh.
        audit: How many of the solver calls to keep for measuring the library, as its report then shows.
        tolerance: The loss, as a fraction, that is not worth a region or a plan to avoid; 0 by default.
        hysteresis: How much dearer a plan may be for `lookup_keeping` in Rust or C to keep it; 0.05 by default.
        max_regions: The most regions in the library; 65,536 by default.
        min_coverage: The build fails unless it answers this share of what its plans could serve; a half by default.
        journal: A file that keeps each solver result, and gives those of earlier builds.
        solver_name: Tells this solver's results from another's in a journal.
        give_up_after: The build fails if this many first calls all fail; 10 by default.
        retry_failures: Whether to call the solver again where the journal has no plan.
    """

    solver_calls: int | None
    cost_calls: int | None
    time_limit: float | None
    seed: int | None
    threads: int | None
    batch_size: int | None
    solve_at: Iterable[ArrayLike] | None
    recorded: Iterable[ArrayLike] | None
    warm_plans: Iterable[ArrayLike] | None
    audit: int | None
    tolerance: float | None
    hysteresis: float | None
    max_regions: int | None
    min_coverage: float | None
    journal: str | os.PathLike[str] | None
    solver_name: str | None
    give_up_after: int | None
    retry_failures: bool | None


def build(
    solve: Callable[[Point], Plan | None],
    cost: Callable[[Plan, Point], float | None],
    axes: Sequence[Axis],
    *,
    world: World | str,
    holds_over: Callable[[Plan, Point, Point], bool] | None = None,
    clearance: Callable[[Plan, Point], float | None] | None = None,
    clearance_slopes: Iterable[float] = (),
    executor: Executor | None = None,
    progress: bool | None = None,
    **settings: Unpack[Settings],
) -> Library:
    """Calls the solver over the space of the axes, and compiles a library.

    Args:
        solve: A plan for a point, as a list or an array of numbers, or None if none exists.
        cost: What a plan costs at a point, or None if it is infeasible there. Lower is better.
        axes: Everything that may change. A point is a tuple with a value for each.
        world: Everything fixed that the plans rely on.
        holds_over: True only if the plan is feasible throughout the box between two corners. A real axis needs this
            or a clearance.
        clearance: How far a plan is from failing at a point: positive only where it is feasible.
        clearance_slopes: For each axis, the most that the clearance can change for one unit of it.
        executor: Runs `solve`. Batches start at two calls, so set `batch_size` to keep many workers busy.
        progress: Whether to show a bar. By default a terminal or a notebook gets one.
        settings: Such as `solver_calls`, `cost_calls`, `time_limit` and `journal`; see `Settings`.

    Raises:
        BuildError: If the build fails. That, Ctrl-C and a callback's own exception lose no solver work: once there is
            a plan, the exception's `journal` names a file for the next build's `journal`.
    """
    chosen: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    calls: list[Future[Any]] = []
    if executor is None:
        chosen.setdefault("threads", 1)
    else:
        chosen.setdefault("threads", getattr(executor, "_max_workers", chosen.get("batch_size")) or os.cpu_count())
        solve = _on(executor, solve, calls)
    job = Build(solve, cost, axes, world, holds_over, clearance, list(clearance_slopes))

    is_temporary = "journal" not in chosen
    if is_temporary:
        descriptor, chosen["journal"] = tempfile.mkstemp(".journal", "planlib-")
        os.close(descriptor)
    try:
        return _run(job, chosen, calls, progress)
    except BaseException as error:
        if job.has_plans():
            is_temporary, journal = False, os.fspath(chosen["journal"])
            vars(error)["journal"] = journal
            vars(error).setdefault("__notes__", []).append(f"The solver's work is kept: build with {journal=}")
        raise
    finally:
        if is_temporary:
            os.remove(chosen["journal"])


def _on(executor: Executor, solve: Callable[[Point], Any], calls: list[Future[Any]]) -> Callable[[Point], Any]:
    """`solve` on the executor, which adds each call to `calls`."""
    if isinstance(executor, ProcessPoolExecutor):
        executor.submit(int)  # A pool forks at its first job, which is safe only before the build has threads.

    def submit(point: Point) -> Any:  # noqa: ANN401
        calls.append(call := executor.submit(solve, point))
        return call.result()

    return submit


def _run(job: Build, settings: dict[str, Any], calls: list[Future[Any]], progress: bool | None) -> Library:
    """Only this thread gets Ctrl-C. The callbacks run on others, so that one under way ends and is kept."""
    threads: list[Thread] = []
    result: Future[Library] = Future()

    def spawn(work: Callable[[], None]) -> None:
        # As a daemon, a solver that hangs does not keep the program alive after a second Ctrl-C.
        thread = Thread(target=copy_context().run, args=(work,), name="planlib", daemon=True)
        thread.start()
        threads.append(thread)

    def work() -> None:
        try:
            result.set_result(job.run(settings, spawn))
        except BaseException as error:  # noqa: BLE001
            result.set_exception(error)

    def ends_soon() -> bool:
        if job.is_stopped():
            for call in calls:
                call.cancel()
        return bool(wait([result], _TICK_SECONDS).done)

    with bar(progress) as show:
        try:
            spawn(work)
            while not ends_soon():
                show(*job.progress())
            show(*job.progress())
        finally:
            job.stop()
            while threads and not ends_soon():
                pass
            for thread in threads:
                thread.join()
    return result.result()
