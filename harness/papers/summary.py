"""How the cells stand against the bar, in a few sentences or as one page."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean

from ..report.formats import markdown, markdown_text
from ..report.table import Table, figure
from . import misprints
from .cells import ASSEMBLY_BAR, Cell
from .figures import MEMORY_METRICS, SPEED_METRICS, Paper

WORST = 5
MEAN_BAR = 0.85  # for a paper's assembly speed cells that have cycles

_ASSEMBLY = "Speed in assembly"
_INTRODUCTION = (
    "Made by `motebench paper`; in a checkout, `make results` remakes the copy in `results/`. A ratio is "
    "measured / published, so below 1 is better, and a mean is geometric. [cells.csv](cells.csv) has every "
    "cell. `docs/method.md` explains basis, accuracy and the bar."
)
_SPEED_NOTES = [
    "Assembly speed is every total in cycles or seconds that assembly answers and that has a cycle model, "
    f"whatever its basis. Its bar is a worst ratio of at most {ASSEMBLY_BAR:.2f} and a mean of at most "
    f"{MEAN_BAR:.2f}.",
    "The like cells are those of speed and memory, in any language. Their mean leaves out differences, "
    "ranges, operation counts, and ratios of 0 (the library has no static RAM).",
]


def summary(cells: Iterable[Cell]) -> list[str]:
    """A few sentences on how the cells stand against the bar."""
    cells = list(cells)
    lines = [f"{sum(cell.measured is not None for cell in cells)} of {len(cells)} cells have a figure."]
    for name, group in _groups(cells).items():
        line = f"{name}: {sum(bool(cell.meets_bar) for cell in group)} of {len(group)} meet the bar"
        ratios = [cell.ratio for cell in group if cell.ratio and cell.answer.basis == "like"]
        if name != "Memory" and ratios:
            mean = geometric_mean(ratios)
            line += f"; the {len(ratios)} like-for-like ratios have a geometric mean of {mean:.2f}"
            line += f" and a maximum of {max(ratios):.2f}"
        lines.append(line + ".")
    return lines


def page(
    sources: Sequence[Paper], cells: Sequence[Cell], links: Mapping[str, Sequence[str]] | None = None
) -> str:
    """All papers in one table, then a section for each, which includes its lines of `links`."""
    by_paper = {source.key: [cell for cell in cells if cell.figure.paper == source.key] for source in sources}
    overview = [[source.short, *_standing(by_paper[source.key])] for source in sources]
    header = [
        "paper",
        "cells",
        "with a figure",
        "like: mean",
        "assembly speed: cells",
        "worst",
        "mean",
        "bar",
    ]
    notes = [*_SPEED_NOTES, misprints.LEGEND]
    lines = ["# Summary", "", _INTRODUCTION, "", markdown([Table("Overview", [header], overview, 1, notes)])]
    for source in sources:
        ours = by_paper[source.key]
        reasons = Counter(cell.reason for cell in ours if cell.measured is None)
        lines += [
            *(f"## {source.short}", ""),
            *(f"- {line}" for line in summary(ours)),
            *(f"- No figure for {count}. {markdown_text(reason)}" for reason, count in reasons.most_common()),
            *(links or {}).get(source.key, ()),
            "",
        ]
        tables = (_kinds(ours), _worst(ours), misprints.table(source, ours))
        lines += ["#" + markdown([table]) for table in tables if table.rows]  # one level of heading down
    return "\n".join(lines)


def _groups(cells: Sequence[Cell]) -> dict[str, list[Cell]]:
    """The cells that a bar applies to, by bar."""
    judged = [cell for cell in cells if cell.meets_bar is not None]
    speed = [cell for cell in judged if cell.figure.metric in SPEED_METRICS and not cell.counts_instructions]
    groups = {
        _ASSEMBLY: [cell for cell in speed if cell.is_assembly],
        "Speed in C": [cell for cell in speed if not cell.is_assembly],
        "Instruction counts": [cell for cell in judged if cell.counts_instructions],
        "Memory": [cell for cell in judged if cell.figure.metric in MEMORY_METRICS],
    }
    return {name: group for name, group in groups.items() if group}


def _standing(cells: Sequence[Cell]) -> list[str]:
    like = [c.ratio for c in cells if c.ratio and c.answer.basis == "like" and c.meets_bar is not None]
    counts = [str(len(cells)), str(sum(cell.measured is not None for cell in cells))]
    counts.append(f"{geometric_mean(like):.2f}" if like else "")
    if not (ratios := [cell.ratio for cell in _groups(cells).get(_ASSEMBLY, ()) if cell.ratio]):
        return [*counts, "0", "", "", ""]
    worst, mean = max(ratios), geometric_mean(ratios)
    verdict = "met" if worst <= ASSEMBLY_BAR and mean <= MEAN_BAR else "missed"
    return [*counts, str(len(ratios)), f"{worst:.3f}", f"{mean:.3f}", verdict]


def _kinds(cells: Sequence[Cell]) -> Table:
    counts = Counter[tuple[str, str]]((c.answer.basis, c.accuracy) for c in cells if c.measured is not None)
    bases, accuracies = (sorted({key[i] for key in counts}) for i in (0, 1))
    rows = [[basis, *(str(counts[basis, accuracy]) for accuracy in accuracies)] for basis in bases]
    return Table("Cells by basis and accuracy", [["basis", *accuracies]], rows)


def _worst(cells: Sequence[Cell]) -> Table:
    judged = [cell for cell in cells if cell.meets_bar is not None]
    judged.sort(key=lambda cell: (cell.meets_bar, -(cell.ratio or 0)))
    misses = sum(not cell.meets_bar for cell in judged)
    rows = [
        [
            *(
                cell.figure.table,
                cell.figure.row,
                cell.figure.column,
                "meets" if cell.meets_bar else "misses",
            ),
            *(f"{figure(cell.measured)} {cell.unit}", f"{cell.figure.shown} {cell.figure.unit}"),
            "" if cell.ratio is None else f"{cell.ratio:.2f}",
        ]
        for cell in judged[: max(WORST, misses)]
    ]
    header = ["table", "row", "column", "bar", "measured", "published", "ratio"]
    return Table("Every miss, and the worst cells", [header], rows, 4)
