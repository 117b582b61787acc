"""The models by which Szczechowiak (2010) sets TinyIBE beside key pre-distribution.

E-G is the scheme of Eschenauer and Gligor: each node holds a ring of keys from one pool. A-P is that of Du
et al., in which a cluster head (an H-sensor) has a larger ring than the other nodes (L-sensors).
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import ceil, comb, exp, log1p

from ..cells import Cell
from ..figures import Paper
from .model import Plot, Point

HEADS = 30
ID_BYTES, LOCATION_BYTES, KEY_ID_BITS = 2, 4, 14


def sharing_probability(pool: int, ring: int) -> float:
    """That two rings have a key in common, by Stirling's approximation: equation 2.8."""
    missed = 2 * (pool - ring + 0.5) * log1p(-ring / pool) - (pool - 2 * ring + 0.5) * log1p(-2 * ring / pool)
    return 1 - exp(missed)


def compromising_probability(pool: int, head_ring: int, ring: int, captured: int) -> float:
    """That captured L-sensors hold every key of a link. With equal rings, it is equations 6.8 and 6.9."""
    ways = {j: comb(head_ring, j) * comb(pool - head_ring, ring - j) for j in range(1, ring + 1)}
    total, known = sum(ways.values()), 1 - (1 - ring / pool) ** captured
    return sum(count / total * known**j for j, count in ways.items())


def _curves(
    unit: str, xs: Iterable[int], curves: dict[str, Callable[[int], float]]
) -> Callable[[Paper, Sequence[Cell]], list[Point]]:
    return lambda *_: [Point(name, f(x), unit, "formula", x=x) for name, f in curves.items() for x in xs]


def _messages(paper: Paper, cells: Sequence[Cell]) -> list[Point]:
    """Section 6.4.4. Ours has the lengths of the c1 and c2 that a run put out."""
    ran = (c for c in cells if c.figure.name() == "tinyibe/ss271/encrypt" and c.records)
    if not (cell := next(ran, None)) or not (lengths := cell.records[0].output_bytes):
        return []
    ours = ID_BYTES + lengths["c1"] + lengths["c2"]
    return [
        Point("E-G, m = 150", ceil(150 * KEY_ID_BITS / 8), "B", "formula"),
        Point("A-P, y = 50", ID_BYTES + ceil(50 * KEY_ID_BITS / 8) + LOCATION_BYTES, "B", "formula"),
        Point("TinyIBE", ours, "B", "measured", cell=cell, accuracy="exact", basis="like"),
        Point("TinyIBE", 52, "B", "published"),
    ]


PLOTS = {
    "szczechowiak2010": (
        Plot(
            "2.5",
            "two nodes sharing a key in the E-G scheme",
            "probability",
            _curves(
                "",
                range(0, 251, 2),
                {f"P = {p:,}": partial(sharing_probability, p) for p in (1000, 5000, 10000)},
            ),
            "Equation 2.8, for the sizes of key pool that the text names.",
            x_axis="keys in each node, m",
        ),
        Plot(
            "6.8",
            "keys loaded into a network",
            "keys, logarithmic",
            _curves(
                "keys",
                range(100, 1001, 50),
                {
                    "E-G: m(M + N)": lambda nodes: 100 * (HEADS + nodes),
                    "A-P: xM + yN": lambda nodes: 500 * HEADS + 20 * nodes,
                    "ECC: M(N + 3) + 2N": lambda nodes: HEADS * (nodes + 3) + 2 * nodes,
                    "TinyIBE: 3M": lambda _: 3 * HEADS,
                },
            ),
            f"The formulas and inputs of section 6.4.4: M = {HEADS} cluster heads, m = 100, x = 500, y = 20. "
            "The range of N is our choice.",
            x_axis="L-sensors, N",
            logarithmic=True,
        ),
        Plot(
            "6.9",
            "data sent to agree on a key",
            "bytes, without packet headers",
            _messages,
            f"The inputs of section 6.4.4: {KEY_ID_BITS} bits name a key in a pool of 10,000, an identity "
            f"has {ID_BYTES} bytes and a location {LOCATION_BYTES}. Our message is that identity and the "
            "ciphertext of a run, whose point spends a byte on its SEC 1 prefix.",
        ),
        Plot(
            "6.10",
            "a link between other nodes being compromised",
            "probability",
            _curves(
                "",
                range(0, 201, 5),
                {
                    "E-G, m = 100": partial(compromising_probability, 5000, 100, 100),
                    "E-G, m = 50": partial(compromising_probability, 5000, 50, 50),
                    "A-P, x = 125, y = 20": partial(compromising_probability, 5000, 125, 20),
                    "TinyIBE and ECC": lambda _: 0,
                },
            ),
            "Equations 6.8 and 6.9, with the P = 5,000, x and y of section 6.5.4. The text names neither m: "
            "100 is that of Figure 6.8, and 50 follows from xy = m². It prints no formula for A-P, so this "
            "is our extension of those equations to rings of two sizes.",
            x_axis="captured L-sensors, c",
        ),
    )
}
