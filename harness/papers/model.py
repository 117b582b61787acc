"""What a mapping says of a published figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from ..records import Record
from .figures import Figure

Basis = Literal["like", "substitute", "derived", "unlike"]

# The board that stands for each platform of figures.csv, unless a mapping names another.
# Any other platform is a board's own name.
BOARDS = {
    "atmega128": "micaz",
    "msp430": "tmote-sky",
    "msp430x": "tinynode184",
    "msp430x-mpy32": "msp430f5529",
    "cc430": "cc430f6137",
    "cc430-aes": "cc430f6137",
    "pxa271": "imote2",
    "cortex-a8": "devkit8000",
    "cortex-a9": "pandaboard",
    "cortex-a15": "arndale",
}


@dataclass(frozen=True)
class Run:
    """A record that a figure needs."""

    benchmark: str
    board: str
    impl: str
    size: int | None = None
    ad_size: int | None = None
    runner: str | None = None


@dataclass(frozen=True)
class Answer:
    """The figure's metric is read from each run's record, in its base unit, and the readings are combined.

    With no runs there is no figure, and `reason` says why.
    """

    runs: tuple[Run, ...]
    basis: Basis = "like"
    reason: str = ""  # for any basis but `like`
    note: str = ""  # how the mapping reads what the paper leaves open; a footnote of the table
    combine: Callable[[Sequence[float]], float] = sum
    read: Callable[[Record], float | None] | None = None  # instead of the metric
    operating_point: str = "default"  # of the board file, whose supply prices energy


def run(
    figure: Figure, benchmark: str | None = None, *, board: str | None = None, impl: str | None = None
) -> Run:
    """By default, the benchmark that the figure names, on its own platform and in its own language."""
    board = board or BOARDS.get(figure.platform, figure.platform)
    return Run(benchmark or figure.name(), board, impl or figure.language or "asm")


def no_figure(reason: str) -> Answer:
    return Answer((), reason=reason)
