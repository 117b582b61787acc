"""One row for each record."""

from collections.abc import Callable, Iterable, Sequence

from ..records import Record
from . import best, ratios
from .table import Table, figure

Column = Callable[[Record], str]

WEAK = "†"
VIRTUAL_NOTE = "Serial runs that are not labelled measured come from a virtual board, not from hardware."
WEAK_NOTE = f"{WEAK} Broken, or under 112 bits of security today: for reproduction only."
ENERGY_NOTE = "Energy is modelled, as supply voltage × current × time, unless it says measured."


def _figure(read: Callable[[Record], float | None], factor: int = 1) -> Column:
    def column(record: Record) -> str:
        value = read(record) if record.status == "ok" else None
        return figure(None if value is None else value * factor)

    return column


def energy_basis(record: Record) -> str:
    return record.supply.basis if record.supply else "modelled"


def _priced(record: Record) -> str:
    if not record.supply:
        return ""
    volts = f", {record.supply.voltage_v:.3g} V" if record.supply.voltage_v else ""
    return f"{record.supply.basis} at {(record.clock_hz or 0) / 1e6:g} MHz{volts}"


LABELS: dict[str, Column] = {
    "benchmark": lambda r: r.benchmark,
    "use": lambda r: WEAK if r.reproduction_only else "",
    "board": lambda r: r.board,
    "impl": lambda r: r.impl,
    "language": lambda r: r.language or "",
    "runner": lambda r: r.runner,
    "compiler": lambda r: r.tool("cc"),
    "flags": lambda r: r.tool("flags"),
    "status": lambda r: r.status,
    "accuracy": lambda r: r.accuracy or "",
    "priced": _priced,
}
FIGURES: dict[str, Column] = {
    "bytes": lambda r: figure(r.size),
    "AD bytes": lambda r: figure(r.ad_size),
    "cycles": _figure(lambda r: r.cycles.mean if r.cycles else None),
    "cycles per byte": _figure(lambda r: r.cycles.mean / r.size if r.cycles and r.size else None),
    "instructions": _figure(lambda r: r.instructions.mean if r.instructions else None),
    "instructions per byte": _figure(
        lambda r: r.instructions.mean / r.size if r.instructions and r.size else None
    ),
    "time (ms)": _figure(lambda r: r.time_s, 1000),
    "energy (mJ)": _figure(lambda r: r.energy_j, 1000),
    "ROM (B)": _figure(lambda r: r.rom),
    "RAM (B)": _figure(lambda r: r.ram),
}


def overview(records: Sequence[Record], *, brief: bool = False, baseline: str | None = None) -> Table:
    """Empty columns are left out. So, if `brief`, are tools that are the same throughout each board."""
    labels = {name: list(map(cell, records)) for name, cell in LABELS.items()} | {"best": best.marks(records)}
    columns = labels | {name: list(map(cell, records)) for name, cell in FIGURES.items()}
    if baseline is not None:
        columns |= ratios.columns(records, baseline)
    if brief:
        columns = without_usual_tools(columns)
    columns = {name: cells for name, cells in columns.items() if any(cells) or not records}
    notes = [WEAK_NOTE] * ("use" in columns) + [ENERGY_NOTE] * ("energy (mJ)" in columns)
    notes += [best.NOTE] * ("best" in columns)
    notes += [ratios.note(baseline)] if baseline is not None else []
    notes += [VIRTUAL_NOTE] * any(record.provenance.get("virtual") for record in records)
    return Table(
        "Results",
        [list(columns)],
        [list(row) for row in zip(*columns.values(), strict=True)],
        len(columns.keys() & labels.keys()),
        notes if brief else notes + conditions(records),
        records=records,
    )


def without_usual_tools(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Less the runner and the compiler, unless they tell two rows of one board apart."""
    boards = columns["board"]
    return {
        name: cells
        for name, cells in columns.items()
        if name not in ("runner", "compiler") or len(set(zip(boards, cells, strict=True))) > len(set(boards))
    }


def conditions(records: Iterable[Record]) -> list[str]:
    """A sentence for each way in which the records were made."""
    ways = dict.fromkeys(
        (r.board, r.runner, *map(r.tool, ("chip", "compiler", "flags", "seed"))) for r in records
    )
    return [
        f"{board}{f' ({chip})' if chip else ''} in the {runner} runner"
        + (f"; {compiler} {flags}".rstrip() if compiler else "")
        + (f"; seed {seed}." if seed else ".")
        for board, runner, chip, compiler, flags, seed in ways
    ]
