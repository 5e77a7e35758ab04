"""The package's exceptions."""


class BuildError(RuntimeError):
    """Why a build gave no library."""


class LoadError(ValueError):
    """Why a blob was refused."""


class SolverFailed(Exception):
    """Raise it in `solve` to give one point up, as after a time-out. The build counts the failure and goes on."""


class Miss(LookupError):
    """Why a lookup has no plan."""

    args: tuple[str, str, int | None]

    def __str__(self) -> str:
        return f"{self.name}: {self.args[0]}"

    @property
    def name(self) -> str:
        """A name that never changes, such as "outside_axis". It is the same in Rust and C."""
        return self.args[1]

    @property
    def axis(self) -> int | None:
        """The first axis at fault, counted from 0, if the miss blames the reading."""
        return self.args[2]
