"""The progress bar of a build."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def bar(is_shown: bool | None) -> Iterator[Callable[[str, int, int, int, float | None], None]]:
    """Gives a function that draws what `Build.progress` says. `None` draws only in a terminal or a notebook."""
    from tqdm import tqdm  # A program that only looks plans up need not load it.

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # Its watching thread would outlive the build, and make a later fork unsafe.

    if is_shown is None:
        is_shown = "ipykernel" in sys.modules or None
    layout = "{elapsed} {desc:<9} |{bar:30}| {n}/{total_fmt} solver calls{postfix}"
    with Bar(total=1, bar_format=layout, disable=None if is_shown is None else not is_shown) as drawn:

        def show(stage: str, done: int, planned: int, domain_calls: int, seconds_left: float | None) -> None:
            left = "" if seconds_left is None else f", {tqdm.format_interval(seconds_left)} left"
            drawn.desc, drawn.n, drawn.total = stage, done, max(planned, 1)
            drawn.set_postfix_str(f"{domain_calls:,} cost calls{left}")

        yield show
