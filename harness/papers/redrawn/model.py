"""What describes a plot, and what it is drawn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from ..cells import Cell
from ..figures import Paper

# Measured here; the paper's own figure; one that it takes from other work; computed from its formulas.
Source = Literal["measured", "published", "quoted", "formula"]


@dataclass(frozen=True)
class Point:
    name: str  # of a row of bars, or of a curve
    value: float
    unit: str
    source: Source
    panel: str = ""
    x: int | None = None  # on a curve
    label: str = ""  # the digits as printed
    cell: Cell | None = None  # whose records a measured point comes from
    accuracy: str = ""
    basis: str = ""


@dataclass(frozen=True)
class Plot:
    number: str  # in the paper
    title: str
    axis: str
    points: Callable[[Paper, Sequence[Cell]], list[Point]]  # none if the records that it needs are missing
    note: str = ""
    x_axis: str = ""  # with one the plot has curves, else bars
    logarithmic: bool = False  # of curves; bars choose for themselves
