"""Supersingular-curve mathematics for the table generators."""

from ..binary.curve import BinaryCurve
from ..group import Affine


class SupersingularCurve(BinaryCurve):
    """y^2 + y = x^3 + x + b, with b = 0 or 1."""

    def contains(self, p: Affine) -> bool:
        f, (x, y) = self.field, p
        return f.sqr(y) ^ y == f.mul(x, f.sqr(x)) ^ x ^ self.b

    def add(self, p: Affine, q: Affine) -> Affine:
        f, (x1, y1), (x2, y2) = self.field, p, q
        if p == q:
            return f.sqr(x1, 2) ^ 1, f.sqr(x1 ^ y1, 2)
        slope = f.mul(y1 ^ y2, f.inv(x1 ^ x2))
        x3 = f.sqr(slope) ^ x1 ^ x2
        return x3, f.mul(slope, x1 ^ x3) ^ y1 ^ 1

    def negate(self, p: Affine) -> Affine:
        return p[0], p[1] ^ 1

    def entry(self, p: Affine) -> Affine:
        return p
