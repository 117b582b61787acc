"""Prime-curve mathematics for the table generators."""

from dataclasses import dataclass

from ..group import Affine, Group


@dataclass(frozen=True)
class PrimeCurve(Group[Affine]):
    """y^2 = x^3 + ax + b modulo p, with a generator of odd order."""

    p: int
    a: int
    b: int
    generator: Affine
    order: int

    def contains(self, point: Affine) -> bool:
        x, y = point
        return (x**3 + self.a * x + self.b - y * y) % self.p == 0

    def add(self, first: Affine, second: Affine) -> Affine:
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def negate(self, point: Affine) -> Affine:
        return point[0], -point[1] % self.p
