"""F(p^2) and the twist over it, for the generators of constants."""

from dataclasses import dataclass, replace

from ...ec.group import Group


@dataclass(frozen=True)
class Fp2:
    """c0 + c1 u modulo p."""

    c0: int
    c1: int
    p: int
    u_squared: int

    def new(self, c0: int, c1: int = 0) -> "Fp2":
        return replace(self, c0=c0 % self.p, c1=c1 % self.p)

    def __add__(self, other: "Fp2") -> "Fp2":
        return self.new(self.c0 + other.c0, self.c1 + other.c1)

    def __sub__(self, other: "Fp2") -> "Fp2":
        return self.new(self.c0 - other.c0, self.c1 - other.c1)

    def __mul__(self, other: "Fp2") -> "Fp2":
        c0 = self.c0 * other.c0 + self.u_squared * self.c1 * other.c1
        return self.new(c0, self.c0 * other.c1 + self.c1 * other.c0)

    def __truediv__(self, other: "Fp2") -> "Fp2":
        scale = pow(other.c0**2 - self.u_squared * other.c1**2, -1, self.p)
        return self * self.new(other.c0 * scale, -other.c1 * scale)

    def __pow__(self, exponent: int) -> "Fp2":
        result = self.new(1)
        for bit in f"{exponent:b}":
            result = result * result * self if bit == "1" else result * result
        return result


Affine = tuple[Fp2, Fp2]


@dataclass(frozen=True)
class Twist(Group[Affine]):
    """y^2 = x^3 + ax + b, with a generator of odd order."""

    a: Fp2
    b: Fp2
    generator: Affine
    order: int

    def contains(self, point: Affine) -> bool:
        x, y = point
        return y * y == x * x * x + self.a * x + self.b

    def negate(self, point: Affine) -> Affine:
        x, y = point
        return x, y.new(0) - y

    def add(self, first: Affine, second: Affine) -> Affine:
        (x1, y1), (x2, y2) = first, second
        slope = (x1.new(3) * x1 * x1 + self.a) / (y1 + y1) if first == second else (y2 - y1) / (x2 - x1)
        x3 = slope * slope - x1 - x2
        return x3, slope * (x1 - x3) - y1
