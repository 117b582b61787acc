"""The plots that compare published cells, as descriptions of their bars."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..cells import Cell, reading
from ..figures import UNITS, Figure, Paper
from .model import Plot, Point, Source


@dataclass(frozen=True)
class Bars:
    """A row for each figure whose address matches. The name and the panel may use the pattern's groups."""

    pattern: str
    name: str
    panel: str = ""


@dataclass(frozen=True)
class Chosen:
    unit: str
    bars: tuple[Bars, ...]
    prose: tuple[Point, ...] = ()  # values that the paper gives outside its tables
    metric: str | None = None  # read from the cells' records instead; the paper then has no such value
    convert: Callable[[float], float] | None = None  # from the base unit, where `unit` is not a multiple

    def __call__(self, paper: Paper, cells: Sequence[Cell]) -> list[Point]:
        ours = {cell.figure: cell for cell in cells if cell.measured is not None}
        points = [
            point
            for bars in self.bars
            for figure in paper.figures
            if (match := re.fullmatch(bars.pattern, figure.address))
            for point in self._pair(figure, ours.get(figure), *map(match.expand, (bars.name, bars.panel)))
        ]
        return [*points, *self.prose] if any(point.cell for point in points) else []

    def _pair(self, figure: Figure, cell: Cell | None, name: str, panel: str) -> Iterator[Point]:
        if cell and self.metric:
            if (size := reading(figure, cell.answer, cell.records[0], self.metric)) is not None:
                yield Point(
                    name, self._scaled(size), self.unit, "measured", panel, cell=cell, accuracy="exact"
                )
        elif cell:
            value = self._scaled((cell.measured or 0) * figure.scale)
            unit = cell.unit if cell.counts_instructions else self.unit
            accuracy, basis = cell.accuracy, cell.answer.basis
            yield Point(name, value, unit, "measured", panel, cell=cell, accuracy=accuracy, basis=basis)
        if not self.metric:
            source: Source = "published" if figure.own == "yes" else "quoted"
            label = figure.shown if figure.unit == self.unit else ""
            value = self._scaled(float(figure.value) * figure.scale)
            yield Point(name, value, self.unit, source, panel, label=label)

    def _scaled(self, value: float) -> float:
        return self.convert(value) if self.convert else value / UNITS.get(self.unit, 1)


def _gouvea2012() -> Iterator[Plot]:
    for number, title, table, operation in (
        ("1", "signing", 5, "Sign / "),
        ("2", "verifying", 5, "Verify / "),
        ("3", "key agreement", 6, ""),
    ):
        bars = tuple(
            Bars(f"{table}; {level} / ((?:ECDSA|ZSS|SOK|ECMQV) {curve}); {operation}{cpu}", rf"{level}: \1")
            for level in ("80-bit", "128-bit")
            for curve, cpu in (("(?:K|SS)-.*", "MSPX"), (".*", "MPY32"))
        )
        note = (
            f"The paper's values are from its Table {table}. Binary fields have no use for the multiplier, "
            "so theirs are the MSP430X's times."
        )
        yield Plot(number, title, "seconds at 8 MHz, with MPY32", Chosen("s", bars), note)

    programs = (
        Bars(r"5; .* / (ECDSA .*); (\w+) / (\w+)", r"\1, \2", r"\3"),
        Bars(r"5; (.*) / ZSS BN; (\w+) / (\w+)", r"ZSS \1, \2", r"\3"),
        Bars(r"6; .* / ((?:SOK|ECMQV) .*); (\w+)", r"\1", r"\2"),
    )
    for number, metric, span, axis in (
        ("4", "rom", "23 to 42", "KB"),
        ("5", "ram", "2 to 8", "KB: static, context and stack"),
    ):
        note = (
            f"The paper's values are only in its picture; section 5.4 says that they run from {span} KB. "
            "Each bar here is an image with one operation, where the paper's programs may hold several."
        )
        yield Plot(
            number, f"{metric.upper()} of the protocols", axis, Chosen("KB", programs, metric=metric), note
        )


def _gouvea2013() -> Iterator[Plot]:
    for number, length in (("3.1", "4 KB"), ("3.2", "16 bytes")):
        bars = Bars(rf"3.2; Encryption / (.*); (.*) / {length}", r"\1", r"\2")
        yield Plot(
            number,
            f"encrypting {length}",
            "kilobits a second at 20 MHz",
            Chosen("kbit/s", (bars,), convert=lambda cycles_per_byte: 8 * 20e6 / cycles_per_byte / 1000),
            "More is better. The thesis's values follow from the cycles per byte of its Table 3.2. Key "
            "set-up is left out. HB2 and MASHA use no AES; no specification of MASHA could be found.",
        )
    yield Plot(
        "4.3",
        "binary curves at 128-bit security",
        "thousands: our instructions, their cycles",
        Chosen("kcycles", (Bars(r"4.2; (.*) / (A\d+); (.-2\d\d)", r"\1, \3", r"Cortex-\2"),)),
        "The thesis's values are from its Table 4.2.",
    )


def _szczechowiak2010() -> Iterator[Plot]:
    # A title, the unit, and what Tables 4.4, 4.2, 5.12 and 5.2 call that row.
    for index, (what, unit, in_44, in_42, in_512, in_52) in enumerate(
        (
            ("time", "s", "Timing", "Point mul.", "Timing", "time"),
            ("energy", "mJ", "Energy", "energy", "Energy usage", "energy"),
            ("ROM", "KB", "ROM", "ROM", "ROM", "ROM"),
            ("RAM", "KB", "RAM", "RAM", "RAM", "RAM"),
        )
    ):
        axis = _AXES.get(unit, unit)
        points = (
            Bars(rf"4.4; {in_44}; random / (\w+) / C\+asm", r"NanoECC's \1 curve", "MICA2"),
            Bars(rf"4.5; {in_44}; random / (\w+) / C\+asm", r"NanoECC's \1 curve", "Tmote Sky or TelosB"),
            Bars(rf"4.2; {in_42}; (.*) / MICA2", r"\1", "MICA2"),
            Bars(rf"4.2; {in_42}; (.*) / TelosB", r"\1", "Tmote Sky or TelosB"),
        )
        note = f"kP with assembly, from Tables 4.4 and 4.5. {_OTHER_LIBRARIES[what]}"
        yield Plot(f"4.{7 + index}", f"{what} of a point multiplication", axis, Chosen(unit, points), note)
        pairings = (
            Bars(rf"5.12; {in_512}; (.*) / (.*)", r"\2", r"\1"),
            Bars(rf"5.2; TinyTate; {in_52}", "TinyTate", "MICA2"),
        )
        tiny_tate = "only in the picture" if what == "energy" else "from Table 5.2, on a weaker curve"
        note = f"The thesis's values are from its Table 5.12. TinyTate's is {tiny_tate}."
        yield Plot(f"5.{1 + index}", f"{what} of a pairing", axis, Chosen(unit, pairings), note)

    for number, what, unit, tiny_pk in (("6.5", "time", "s", 22), ("6.6", "energy", "mJ", 520)):
        yield Plot(
            number,
            f"{what} of key agreement",
            _AXES[unit],
            Chosen(
                unit,
                (Bars(rf"6.[12]; Total; (.*) / {what}", r"identity-based, \1"),),
                (Point("TinyPK's Diffie-Hellman, MICA2", tiny_pk, unit, "quoted", label=str(tiny_pk)),),
            ),
            "The eta_T pairing with its hashing, from Tables 6.1 and 6.2; the Imote2 is at 13 MHz. TinyPK's "
            "value, for a 512-bit prime, is from section 6.2.3. TinyECC's values are only in the picture.",
        )


_AXES = {"s": "seconds", "mJ": "millijoules"}
_TABLE_42 = "The other libraries' values are from Table 4.2; any others are only in the picture."
_WHOLE = "Memory is that of one image with kG and kP."
_OTHER_LIBRARIES = {
    "time": f"{_TABLE_42} The TelosB ran at 4 MHz, and the Tmote Sky at 8.192.",
    "energy": "The other libraries' values are only in the picture.",
    "ROM": f"{_WHOLE} {_TABLE_42}",
    "RAM": f"{_WHOLE} {_TABLE_42} Theirs leave out the stack.",
}

PLOTS = {
    "gouvea2012": tuple(_gouvea2012()),
    "gouvea2013": tuple(_gouvea2013()),
    "szczechowiak2010": tuple(_szczechowiak2010()),
}
