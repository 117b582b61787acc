"""What the table generators need of any curve, given its group law."""

from abc import ABC, abstractmethod
from functools import cached_property, reduce
from typing import Generic, TypeVar

Affine = tuple[int, int]
Point = TypeVar("Point")


class Group(ABC, Generic[Point]):
    """The multiples of a generator of odd order."""

    generator: Point
    order: int

    @abstractmethod
    def contains(self, point: Point, /) -> bool: ...

    @abstractmethod
    def add(self, first: Point, second: Point, /) -> Point:
        """The sum, unless that is the point at infinity."""

    @abstractmethod
    def negate(self, point: Point, /) -> Point: ...

    def multiple(self, k: int) -> Point:
        """kG, for 0 < k < order, from the signed binary digits of k."""
        if 2 * k > self.order:
            return self.negate(self.multiple(self.order - k))
        plus, minus = (3 * k & ~k) >> 1, (k & ~(3 * k)) >> 1
        terms = (
            point if plus >> i & 1 else self.negate(point)
            for i, point in enumerate(self._doubles)
            if (plus | minus) >> i & 1
        )
        return reduce(self.add, terms)

    def check_generator(self, name: str) -> None:
        if not self.contains(self.generator):
            raise ValueError(f"{name}: the generator is not on the curve")
        half = self.multiple(self.order // 2)
        if self.order % 2 == 0 or self.add(half, half) != self.negate(self.generator):
            raise ValueError(f"{name}: n is not the generator's order")

    @cached_property
    def _doubles(self) -> list[Point]:
        points = [self.generator]
        for _ in range(self.order.bit_length()):
            points.append(self.add(points[-1], points[-1]))
        return points
