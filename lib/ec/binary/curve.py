"""Binary-curve mathematics for the table generators."""

from dataclasses import dataclass

from ...arith.binary_field import BinaryField
from ..group import Affine, Group


@dataclass(frozen=True)
class BinaryCurve(Group[Affine]):
    """y^2 + xy = x^3 + ax^2 + b, with a generator of odd order."""

    field: BinaryField
    a: int
    b: int
    generator: Affine
    order: int

    def contains(self, p: Affine) -> bool:
        f, (x, y) = self.field, p
        return f.sqr(y) ^ f.mul(x, y) == f.mul(x ^ self.a, f.sqr(x)) ^ self.b

    def add(self, p: Affine, q: Affine) -> Affine:
        f, (x1, y1), (x2, y2) = self.field, p, q
        rise, run = (f.sqr(x1) ^ y1, x1) if p == q else (y1 ^ y2, x1 ^ x2)
        slope = f.mul(rise, f.inv(run))
        x3 = f.sqr(slope) ^ slope ^ x1 ^ x2 ^ self.a
        return x3, f.mul(slope, x1 ^ x3) ^ x3 ^ y1

    def negate(self, p: Affine) -> Affine:
        return p[0], p[0] ^ p[1]

    def entry(self, p: Affine) -> Affine:
        """(x, lambda)."""
        return p[0], p[0] ^ self.field.mul(p[1], self.field.inv(p[0]))
