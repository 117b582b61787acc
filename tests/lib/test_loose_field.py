"""loose.h on its targets, against Python's integers, on any words at all."""

import pytest
from modular_support import Edges, Probe
from support import host

P, SMALL = 2**255 - 19, 121666
full = pytest.mark.full


def check_loose(probe, count):
    radix = probe.radix(P)
    edges = Edges(P, radix, count)
    # Sums and differences that wrap round the radix once, and twice.
    near = [(base + step) % radix for base in (0, P, radix // 2, 2 * P) for step in (-1, 0, 1)]
    pairs = [(a, b) for a in near for b in near] + edges.factors()
    # Results on each side of the multiples of p.
    targets = [(a, step % P) for a, _ in pairs[::4] if a % P for step in (-1, 1, 37, 38)]
    products = [(a, c * pow(a, -1, P) % P) for a, c in targets]
    scaled = [(a, (c - a * SMALL) % P) for a, c in targets]
    singles = [(a, 0) for a in dict(pairs)]
    binary = {
        "add": (pairs, lambda a, b: (a + b) % P),
        "sub": (pairs, lambda a, b: (a - b) % P),
        "mul": (pairs + products, lambda a, b: a * b % P),
        "mul_small_add": (pairs + scaled, lambda a, b: (a * SMALL + b) % P),
    }
    unary = {
        "sqr": (singles, lambda a, _: a * a % P),
        "inv": (singles[:16], lambda a, _: pow(a, P - 2, P)),
    }
    table = {"mote_fp_copy(c, a)": (singles, lambda a, _: a % P)}
    for name, (inputs, model) in binary.items():
        table[f"mote_loose_{name}(c, a, b)"] = (inputs, model)
        table[f"mote_fp_copy(c, a); mote_loose_{name}(c, c, b)"] = (inputs[-count:], model)
        table[f"mote_fp_copy(c, b); mote_loose_{name}(c, a, c)"] = (inputs[-count:], model)
    for name, (inputs, model) in unary.items():
        table[f"mote_loose_{name}(c, a)"] = (inputs, model)
        table[f"mote_fp_copy(c, a); mote_loose_{name}(c, c)"] = (inputs[-4:], model)
    probe.check("arith/loose.h", P, {f"{call}; mote_loose_tighten(c)": row for call, row in table.items()})


@pytest.mark.parametrize("word_bits", [8, 16, 32, 64])
def test_portable_c(word_bits):
    check_loose(Probe("x25519", host(word_bits), "c", "-DMOTE_CHECKED"), 40)


@pytest.mark.parametrize("board", ["micaz", "stm32f4discovery", pytest.param("microbit", marks=full)])
def test_assembly(board):
    check_loose(Probe("x25519", board, "asm"), 20)
