"""The published figures. results/published/README.md describes their columns."""

import csv
import io
from dataclasses import dataclass
from functools import cache

from .. import files, locations

# Each published unit in the base unit of its metric: seconds, joules, bytes, cycles.
UNITS: dict[str, float] = {"ms": 1e-3, "mJ": 1e-3, "uJ": 1e-6, "mA": 1e-3, "KB": 1024, "kcycles": 1000}
SPEED_METRICS = ("cycles", "time", "cycles_per_byte")
MEMORY_METRICS = ("rom", "ram", "ram_static", "ram_stack")


@dataclass(frozen=True)
class Figure:
    paper: str
    table: str
    row: str
    column: str
    platform: str
    clock_hz: str
    scheme: str
    parameters: str
    operation: str
    variant: str
    language: str
    metric: str
    value: str  # the digits as printed
    unit: str
    own: str
    note: str

    @property
    def scale(self) -> float:
        return UNITS.get(self.unit, 1)

    @property
    def address(self) -> str:
        """Where the paper prints it."""
        return f"{self.table}; {self.row}; {self.column}"

    @property
    def shown(self) -> str:
        return f"{int(self.value):,}" if self.value.isdigit() else self.value

    @property
    def is_total(self) -> bool:
        """Not a difference, a bound or an operation count."""
        return not self.variant.startswith(("increase:", "saving:", "range-", "count:"))

    def name(self, variant: str | None = None) -> str:
        """The benchmark that the figure's own words name, with its variant or another ("" for none)."""
        words = (self.scheme, self.parameters, self.operation, self.variant if variant is None else variant)
        return "/".join(filter(None, words))


@dataclass(frozen=True)
class Paper:
    key: str
    short: str
    citation: str
    tables: dict[str, str]  # those with figures of the paper's own, in order, with their titles
    figures: tuple[Figure, ...]


@cache
def papers() -> dict[str, Paper]:
    text = files.read_text(locations.PUBLISHED / "figures.csv")
    figures = [Figure(**row) for row in csv.DictReader(io.StringIO(text))]
    return {
        key: Paper(key, **about, figures=tuple(f for f in figures if f.paper == key))
        for key, about in files.read_toml(locations.PUBLISHED / "papers.toml").items()
    }
