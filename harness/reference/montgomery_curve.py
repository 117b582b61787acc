"""The function of RFC 7748, by the affine group law and not by a ladder."""

from dataclasses import dataclass

Point = tuple[int, int] | None


@dataclass(frozen=True)
class MontgomeryCurve:
    p: int
    a: int
    cofactor: int

    @property
    def size(self) -> int:
        return (self.p.bit_length() + 7) // 8

    def agree(self, private: bytes, public: bytes) -> bytes:
        """All zeros if the public key has small order."""
        top = 1 << self.p.bit_length() - 1
        k = top + int.from_bytes(private, "little") % top // self.cofactor * self.cofactor
        u = int.from_bytes(public, "little") % (2 * top) % self.p
        # (u, 1) lies on bv² = u³ + au² + u, which is the curve or its twist.
        b = (u**3 + self.a * u * u + u) % self.p
        total: Point = None
        for bit in f"{k:b}" if b else "":
            total = self._add(b, total, total)
            if bit == "1":
                total = self._add(b, total, (u, 1))
        return (total[0] if total else 0).to_bytes(self.size, "little")

    def _add(self, b: int, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        (u1, v1), (u2, v2), p = first, second, self.p
        if u1 != u2:
            slope = (v2 - v1) * pow(u2 - u1, -1, p)
        elif (v1 + v2) % p:
            slope = (3 * u1 * u1 + 2 * self.a * u1 + 1) * pow(2 * b * v1, -1, p)
        else:
            return None
        u = (b * slope * slope - self.a - u1 - u2) % p
        return u, (slope * (u1 - u) - v1) % p
