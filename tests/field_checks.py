"""Checks all of fp.h on one target, against Python's integers."""

from modular_support import Edges
from quotients import aimed

import motebench

HEADER = "arith/fp_private.h"


def scale_of(probe, p):
    ((scale, _),) = probe.run(HEADER, p, {"mote_fp_load(c, mote_fp_one)": [(0, 0)]}).popitem()[1]
    assert scale in (1, probe.radix(p) % p)
    return scale


def in_place(function, arguments):
    return f"mote_fp_copy(c, a); mote_fp_{function}(c, {arguments})"


def _aimed(probe, p):
    """These are for unrolled assembly, and their number grows with the square of its length."""
    return aimed(p, probe.radix(p), probe.word_bits) if probe.impl == "asm" and p < 2**256 else []


def check_defaults(probe, count):
    p = probe.params.number("p")
    radix, scale = probe.radix(p), scale_of(probe, p)
    unscale = pow(scale, -1, p)
    edges = Edges(p, radix, count)
    singles, pairs, factors, wide_pairs = edges.singles(), edges.pairs(), edges.factors(), edges.wide_pairs()
    montgomery = _aimed(probe, p) if scale != 1 else []
    masked = "mote_mask(b[0] & 1)"

    def inverse(a, _):
        return pow(a, p - 2, p) * scale**2 % p

    table = {
        "mote_fp_mul_unreduced(c, a, b)": (factors, lambda a, b: a * b),
        "mote_fp_sqr_unreduced(c, a)": (factors, lambda a, _: a * a),
        "mote_fp_reduce(c, a)": (edges.products() + montgomery, lambda a, _: a * unscale % p),
        "mote_fp_add_unreduced(c, a, b)": ([x for x in factors if sum(x) < radix], lambda a, b: a + b),
        "mote_fp_wide_add(c, a, b)": (wide_pairs, lambda a, b: (a + b) % (p * radix)),
        "mote_fp_wide_sub(c, a, b)": (wide_pairs, lambda a, b: (a - b) % (p * radix)),
        "mote_fp_inv(c, a)": (singles[:12], inverse),
        "mote_fp_inv_vartime(c, a)": (singles[:24], inverse),
        "c[0] = mote_fp_is_zero(a)": (singles, lambda a, _: a == 0),
        "c[0] = mote_fp_equal(a, b)": (pairs, lambda a, b: a == b),
        "c[0] = mote_fp_is_odd(a)": (singles[:12], lambda a, _: a * unscale % p & 1),
        in_place("copy_if", f"b, {masked}"): (pairs, lambda a, b: b if b & 1 else a),
        in_place("neg_if", masked): (pairs, lambda a, b: -a % p if b & 1 else a),
        in_place("swap_if", f"b, {masked}") + "; mote_fp_copy(c + MOTE_FP_WORDS, b)": (
            pairs,
            lambda a, b: b + a * radix if b & 1 else a + b * radix,
        ),
    }
    binary = {
        "add": lambda a, b: (a + b) % p,
        "sub": lambda a, b: (a - b) % p,
        "mul": lambda a, b: a * b * unscale % p,
    }
    for name, model in binary.items():
        table[f"mote_fp_{name}(c, a, b)"] = (pairs, model)
        table[in_place(name, "c, b")] = (pairs[-4:], model)
        table[in_place(name, "b, c")] = (pairs[-4:], lambda a, b, model=model: model(b, a))
    unary = {
        "neg": lambda a, _: -a % p,
        "double": lambda a, _: 2 * a % p,
        "halve": lambda a, _: a * (p + 1) // 2 % p,
        "sqr": lambda a, _: a * a * unscale % p,
    }
    for name, model in unary.items():
        table[f"mote_fp_{name}(c, a)"] = (singles, model)
        table[in_place(name, "c")] = (singles[-4:], model)
    table["mote_fp_mul(c, a, b)"] = (pairs + edges.divisions(scale), binary["mul"])
    table["mote_fp_sqr(c, a)"] = (singles + edges.roots(scale), unary["sqr"])
    probe.check(HEADER, p, table | _word_loops(factors[: 3 + count], radix))


def check_word_loops(probe, count):
    p = probe.params.number("p")
    probe.check(
        HEADER, p, _word_loops(Edges(p, probe.radix(p), count).factors()[: 3 + count], probe.radix(p))
    )


def _word_loops(pairs, radix):
    """Those of mp.h, each with what it carries out as a further word."""
    call = "mote_fp_copy(c, a); c[MOTE_FP_WORDS] = mote_mp_{}, MOTE_FP_WORDS)".format
    return {
        call("add(c, a, b"): (pairs, lambda a, b: a + b),
        call("sub(c, a, b"): (pairs, lambda a, b: (a - b) % (2 * radix)),
        call("add_if(c, b, mote_mask(b[0] & 1)"): (pairs, lambda a, b: a + b * (b & 1)),
        call("mul_add(c, b, (uint8_t)a[0]"): (pairs, lambda a, b: a + b * (a & 0xFF)),
    }


def check_named_methods(probe, count):
    p = probe.params.number("p")
    radix = probe.radix(p)
    edges = Edges(p, radix, count)
    calls = {
        "mul_unreduced": ("c, a, b", edges.factors(), lambda a, b: a * b),
        "sqr_unreduced": ("c, a", edges.factors(), lambda a, _: a * a),
        "reduce": ("c, a", edges.products() + _aimed(probe, p), lambda a, _: a * pow(radix, -1, p) % p),
    }
    table = {}
    for operation, (arguments, inputs, model) in calls.items():
        for entry in motebench.list_benchmarks([f"fp/{probe.parameters}/{operation}/*"], lib=probe.lib):
            method = entry.benchmark.rpartition("/")[2].replace("-", "_")
            table[f"mote_fp_{operation}_{method}({arguments})"] = (inputs, model)
    probe.check(HEADER, p, table)
