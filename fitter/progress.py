"""How library calls tell their caller how far they are."""

from collections.abc import Callable

# The stage, and the share of it that is done, if that is known.
Progress = Callable[[str, float | None], None]


def silent(stage: str, done: float | None) -> None:
    """Report to no one."""
