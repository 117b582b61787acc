"""The papers' own plots, drawn again. Their diagrams, which show no data, are left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cells import Cell
from ..figures import Paper
from . import comparisons, drawing, key_distribution
from .model import Plot

_TRACE = "It is a voltage trace of a real Tmote Sky, and a simulator has no supply to sample."
_NO_RECORDS = "None of its cells was measured."

# Why the others are not drawn, by paper and figure.
LEFT_OUT = {
    "gouvea2013": {
        "2.1 to 2.3": "They reprint Figures 1 to 5 of Gouvêa et al. 2012, and are drawn there.",
    },
    "szczechowiak2010": {"4.6": _TRACE, "A.2": _TRACE},
}


@dataclass(frozen=True)
class Redrawn:
    number: str
    title: str  # or why it is not drawn
    image: Path | None = None


def plots_of(key: str) -> list[Plot]:
    found = [*comparisons.PLOTS.get(key, ()), *key_distribution.PLOTS.get(key, ())]
    return sorted(found, key=lambda plot: [int(part) for part in plot.number.split(".")])


def save_all(paper: Paper, cells: Sequence[Cell], folder: Path) -> list[Redrawn]:
    """Each of a paper's plots as PNG and PDF with its data as CSV, from all of the paper's cells."""
    made = []
    for plot in plots_of(paper.key):
        if points := plot.points(paper, cells):
            image = drawing.save(paper, plot, points, folder / f"{paper.key}-figure-{plot.number}")
            made.append(Redrawn(plot.number, plot.title, image))
        else:
            made.append(Redrawn(plot.number, _NO_RECORDS))
    return made + [Redrawn(*item) for item in LEFT_OUT.get(paper.key, {}).items()]
