"""Published figures that the same paper's other figures contradict, and what our runs say of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..report.table import Table, figure
from .cells import Cell
from .figures import Paper

Read = Callable[[str], float]  # a figure by its address, in its base unit
Relation = Literal["about", "at least", "at most", "exactly"]

CLOSE = 1.1  # the factor within which a figure is "about" another


@dataclass(frozen=True)
class Doubt:
    """A figure should stand in this relation to what `implied` makes of others, whether theirs or ours.

    "exactly" is for the paper's own sums and products, which no measurement can confirm.
    """

    address: str
    relation: Relation
    why: str
    implied: Callable[[Read], float]

    def holds(self, read: Read) -> bool:
        assert self.relation != "exactly"
        value, implied = read(self.address), self.implied(read)
        if self.relation == "about":
            return implied / CLOSE <= value <= implied * CLOSE
        return value >= implied if self.relation == "at least" else value <= implied


def _same(address: str) -> Callable[[Read], float]:
    return lambda read: read(address)


def _sum(*addresses: str) -> Callable[[Read], float]:
    return lambda read: sum(map(read, addresses))


def _scaled(address: str, times: str, over: str) -> Callable[[Read], float]:
    return lambda read: read(address) * read(times) / read(over)


def _with_software_aes(mode: str) -> Callable[[Read], float]:
    def per_byte(read: Read, scheme: str, aes: str) -> float:
        return read(f"3.2; Encryption / {scheme}; {aes} / 4 KB")

    return lambda read: (
        per_byte(read, "CTR", "software AES")
        + per_byte(read, mode, "AES accelerator")
        - per_byte(read, "CTR", "AES accelerator")
    )


def _steps(table: str, column: str) -> Callable[[Read], float]:
    return _sum(*(f"{table}; {step}; {column}" for step in ("Pairing", "ID mapping", "Other")))


DOUBTS: dict[str, tuple[Doubt, ...]] = {
    "aranha2010": (
        Doubt(
            "6; Squaring; m=163 / asm",
            "about",
            "It repeats the reduction's figure. Squaring is linear: 21 bytes against m=233's 30.",
            lambda read: read("6; Squaring; m=233 / asm") * 21 / 30,
        ),
        *(
            Doubt(
                f"11; NIST-{curve}; C / time (V)",
                "at least",
                "Verifying contains the kP+lQ of Table 7.",
                _same(f"7; NIST-{curve}; C / kP+lQ"),
            )
            for curve in ("K163", "B163", "K233", "B233")
        ),
        *(
            Doubt(
                f"10; NIST-B163; {language} / RAM",
                "at least",
                "ECDH contains kP, with the static RAM and stack of Table 9.",
                _sum(*(f"9; Proposed (Generic) / {in_9}; {part} RAM" for part in ("Static", "Stack"))),
            )
            for language, in_9 in (("C", "C"), ("asm", "C+asm"))
        ),
    ),
    "gouvea2012": (
        Doubt(
            "5; 80-bit / ZSS BN; Verify / MSP",
            "about",
            "Verifying is mostly a pairing, so the MSPX should gain as much as in Table 6.",
            _scaled(
                "5; 80-bit / ZSS BN; Verify / MSPX",
                "6; 80-bit / Optimal Ate; MSP",
                "6; 80-bit / Optimal Ate; MSPX",
            ),
        ),
        Doubt(
            "text 6; ours, 4TNAF; MSP430",
            "about",
            "It repeats a whole signature's time. ECMQV is three multiplications.",
            lambda read: read("6; 80-bit / ECMQV K-163; MSP") / 3,
        ),
    ),
    "gouvea2013": (
        *(
            Doubt(
                f"3.2; Encryption / {mode}; software AES / 4 KB",
                "at least",
                "It adds no less to CTR than it does with the accelerator, whose wait hides work.",
                _with_software_aes(mode),
            )
            for mode in ("GCM", "SGCM")
        ),
        Doubt(
            "4.2; ECSS Verify / A9; K-571",
            "at most",
            "It is ECDSA's multiplication without the inversion.",
            _same("4.2; ECDSA Verify / A9; K-571"),
        ),
        Doubt(
            "5.4; binary / ECDSA; MSP / bit length",
            "at least",
            "It is two numbers modulo an order of 163 bits. So are the AVR's, and Schnorr's.",
            lambda _: 2 * 163,
        ),
        *(
            Doubt(
                f"5.3; prime / {scheme}; AVR / energy",
                "exactly",
                "Its time, at the power that the other five rows have.",
                _scaled(
                    f"5.3; prime / {scheme}; AVR / time",
                    "5.3; binary / ZSS; AVR / energy",
                    "5.3; binary / ZSS; AVR / time",
                ),
            )
            for scheme in ("ZSS", "BLS", "ECDSA")
        ),
        Doubt(
            "5.5; binary / Schnorr; AVR / energy",
            "exactly",
            "The sum of Tables 5.3 and 5.4.",
            _sum(*(f"{table}; binary / Schnorr; AVR / energy" for table in ("5.3", "5.4"))),
        ),
    ),
    "szczechowiak2010": (
        Doubt(
            "5.3; Main loop; ModMuls",
            "at most",
            "More would take longer than the whole pairing on the PXA271 (Tables 5.4 and 5.6).",
            lambda read: read("5.6; Assembly; PXA271 / cycles") // read("5.4; Assembly; PXA271 / Mul"),
        ),
        Doubt(
            "5.3; Final exp.; ModSquares",
            "at least",
            "Section 5.3.2 has 136 squarings in the extension field, and each is four in the base field.",
            lambda _: 4 * 136,
        ),
        Doubt(
            "3.8; Multiplication (asm); MSP430",
            "exactly",
            "Table 5.4 prints the same routine.",
            _same("5.4; Assembly; MSP430 / Mul"),
        ),
        Doubt(
            "4.4; Energy; fixed / prime / C+asm",
            "exactly",
            "Its time and current, at 3 V.",
            lambda read: (
                3 * read("4.4; Current; fixed / prime / C+asm") * read("4.4; Timing; fixed / prime / C+asm")
            ),
        ),
        Doubt(
            "5.12; Timing; Tmote Sky / eta_T",
            "exactly",
            "The cycles of Table 5.5, at 8.192 MHz.",
            lambda read: read("5.5; Assembly; MSP430 / cycles") / 8.192e6,
        ),
        *(
            Doubt(f"{table}; Total; {column}", "exactly", "The sum of its column.", _steps(table, column))
            for table, column in (("6.1", "MICAz / time"), ("6.4", "Imote2 / energy"))
        ),
        Doubt(
            "6.5; Decryption / Imote2 104 MHz; energy",
            "exactly",
            "Its time, at the power of Table 5.13, whose energy it repeats.",
            _scaled(
                "6.5; Decryption / Imote2 104 MHz; time",
                "5.13; Energy usage; 104 MHz / eta_T",
                "5.13; Timing; 104 MHz / eta_T",
            ),
        ),
    ),
}

SUPPORTED, OPEN, ARITHMETIC = "supported", "not settled", "arithmetic only"
LEGEND = (
    "A misprint breaks a relation among its paper's figures. Our code is another, so the same relation is "
    f'tried on our figures. The doubt is "{SUPPORTED}" if ours keep it and the printed ones do not ("about" '
    f"is within {CLOSE - 1:.0%}), which shows that they disagree, but not always which is wrong. Otherwise "
    f'it is "{OPEN}". "{ARITHMETIC.capitalize()}" marks a sum or product, which no measurement can judge.'
)


def printed(paper: Paper) -> Read:
    return {f.address: float(f.value) * f.scale for f in paper.figures}.__getitem__


def table(paper: Paper, cells: Sequence[Cell]) -> Table:
    """The doubts about those of these cells that were measured."""
    by_address = {cell.figure.address: cell for cell in cells if cell.measured is not None}
    ours = {address: _base(cell) for address, cell in by_address.items()}
    rows = [
        _row(doubt, by_address[doubt.address], printed(paper), ours)
        for doubt in DOUBTS.get(paper.key, ())
        if doubt.address in by_address
    ]
    header = ["cell", "the doubt", "verdict", "printed", "implied", "measured", "implied by ours"]
    return Table("Misprints and doubtful figures", [header], rows, 3)


def _base(cell: Cell) -> float:
    return (cell.measured or 0) * cell.figure.scale


def _row(doubt: Doubt, cell: Cell, theirs: Read, ours: Mapping[str, float]) -> list[str]:
    f = cell.figure
    verdict, by_ours = ARITHMETIC, ""
    if doubt.relation != "exactly":
        try:
            by_ours = f"{doubt.relation} {figure(doubt.implied(ours.__getitem__) / f.scale)}"
            verdict = SUPPORTED if doubt.holds(ours.__getitem__) and not doubt.holds(theirs) else OPEN
        except KeyError:  # one of the other cells was not measured
            verdict = OPEN
    implied = f"{doubt.implied(theirs) / f.scale:,.{len(f.value.partition('.')[2])}f}"
    return [
        *(f.address, doubt.why, verdict, f"{f.shown} {f.unit}"),
        *(
            f"{doubt.relation} {implied}".removeprefix("exactly "),
            f"{figure(cell.measured)} {cell.unit}",
            by_ours,
        ),
    ]
