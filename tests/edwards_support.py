"""The curve of Ed25519, from the numbers in RFC 8032 and not from lib/params."""

from functools import cache
from itertools import count

from motebench.reference.edwards_curve import NEUTRAL, EdwardsCurve

P, N = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
B = (15112221349535400772501151409588531511454012693041857206046113283949847762202, 4 * pow(5, -1, P) % P)
CURVE = EdwardsCurve(P, -121665 * pow(121666, -1, P) % P, B, N)


def little(number):
    return number.to_bytes(32, "little")


@cache
def torsion():
    """The multiples of a point of order 8, from 0 to 7."""
    points = (CURVE.combine((N, point)) for y in count(2) if (point := CURVE.decode(little(y))))
    generator = next(point for point in points if CURVE.combine((4, point)) != NEUTRAL)
    return [CURVE.combine((i, generator)) for i in range(8)]
