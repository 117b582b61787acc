"""The eta_T pairing on a supersingular curve over a binary field, with its protocols."""

from ..ec.supersingular.curve import SupersingularCurve
from ..gen.build import Build
from ..gen.cdata import braces, number
from ..pbc.binary.eta_t import EtaT
from .binary_field import add_binary_field, implementations
from .curve import add_curve, signed_digits

__all__ = ["configure", "implementations"]


def configure(build: Build) -> None:
    field = add_binary_field(build, build.params["polynomial"])
    a, b, gx, gy, n, h = (int(str(build.params[key]), 0) for key in ("a", "b", "gx", "gy", "n", "h"))
    curve = SupersingularCurve(field, a, b, (gx, gy), n)
    pairing = EtaT(curve)
    if a != 1 or b not in (0, 1):
        raise ValueError(f"{build.name}: a supersingular curve must have a = 1, and b = 0 or 1")
    if n * h != pairing.points or h >= n:
        raise ValueError(f"{build.name}: n times h must be {pairing.points:#x}, with h below n")
    curve.check_generator(build.name)

    add_curve(build, field.m, n, h, curve.multiple)
    build.add_sources("ec/supersingular/*.c", "ec/binary/ec_encode.c", "ec/prime/ec_add_points.c")
    build.add_sources("pbc/*.c", "pbc/binary/*.c", "pbc/protocols/*.c")
    build.prefix("pairing", "g2", "gt", "sok", "bls", "zss", "tinyibe")
    build.define(MOTE_EC_B=b, MOTE_EC_GLV=0, MOTE_PAIRING_COFACTOR_DIGITS=braces(map(str, signed_digits(h))))
    build.define(MOTE_PAIRING_SYMMETRIC=1, MOTE_PAIRING_DEGREE=4)
    build.define(
        MOTE_PAIRING_ALPHA=pairing.alpha, MOTE_PAIRING_BETA=pairing.beta, MOTE_PAIRING_DELTA=pairing.delta
    )
    value = braces(
        number(c, build.target.word_bits, build.target.words(field.m)) for c in pairing.generator()
    )
    source = f'#include "pbc/binary/tower.h"\n\nMOTE_ROM mote_gt mote_gt_generator_value = {{{value}}};\n'
    build.add_generated({"gt_constants.c": source})
