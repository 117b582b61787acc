"""Ed25519 as RFC 8032 words it, by doubling and adding in projective coordinates."""

from dataclasses import dataclass
from hashlib import sha512

Affine = tuple[int, int]
Projective = tuple[int, int, int]

SIZE = 32
NEUTRAL = (0, 1)


@dataclass(frozen=True)
class EdwardsCurve:
    """−x² + y² = 1 + dx²y², for a prime that is 5 modulo 8."""

    p: int
    d: int
    base: Affine
    n: int

    def public_key(self, private: bytes) -> bytes:
        return self.encode(self.combine((_secret_scalar(private), self.base)))

    def sign(self, private: bytes, message: bytes) -> bytes:
        r = self.hash(sha512(private).digest()[SIZE:], message)
        commitment = self.encode(self.combine((r, self.base)))
        s = r + self.hash(commitment, self.public_key(private), message) * _secret_scalar(private)
        return commitment + (s % self.n).to_bytes(SIZE, "little")

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        """Without the cofactor, and only for a key of prime order."""
        a, r = self.validate(public), self.decode(signature[:SIZE])
        s, k = int.from_bytes(signature[SIZE:], "little"), self.hash(signature[:SIZE], public, message)
        return bool(a and r and s < self.n and self.combine((s, self.base)) == self.combine((1, r), (k, a)))

    def validate(self, public: bytes) -> Affine | None:
        point = self.decode(public)
        return point if point and point != NEUTRAL and self.combine((self.n, point)) == NEUTRAL else None

    def hash(self, *parts: bytes) -> int:
        return int.from_bytes(sha512(b"".join(parts)).digest(), "little") % self.n

    def encode(self, point: Affine) -> bytes:
        x, y = point
        return (y | x % 2 << 8 * SIZE - 1).to_bytes(SIZE, "little")

    def decode(self, data: bytes) -> Affine | None:
        """Any point of the curve, from its canonical encoding."""
        p, y = self.p, int.from_bytes(data, "little") % (1 << 8 * SIZE - 1) % self.p
        square = (y * y - 1) * pow(self.d * y * y + 1, -1, p) % p
        root, i = pow(square, (p + 3) // 8, p), pow(2, (p - 1) // 4, p)
        points = ((root * unit % p, y) for unit in (1, -1, i, -i))
        return next((q for q in points if q[0] ** 2 % p == square and self.encode(q) == data), None)

    def combine(self, *terms: tuple[int, Affine]) -> Affine:
        """The sum of these multiples of points."""
        total = (*NEUTRAL, 1)
        for bit in reversed(range(max(k for k, _ in terms).bit_length())):
            total = self._add(total, total)
            for k, point in terms:
                if k >> bit & 1:
                    total = self._add(total, (*point, 1))
        x, y, z = total
        return x * pow(z, -1, self.p) % self.p, y * pow(z, -1, self.p) % self.p

    def _add(self, first: Projective, second: Projective) -> Projective:
        """The affine law, with its fractions over one denominator."""
        (x1, y1, z1), (x2, y2, z2), p = first, second, self.p
        xx, yy, zz = x1 * x2 % p, y1 * y2 % p, z1 * z2 % p
        t = self.d * xx * yy
        plus, minus = (zz * zz + t) % p, (zz * zz - t) % p
        return (x1 * y2 + y1 * x2) * zz * minus % p, (yy + xx) * zz * plus % p, plus * minus % p


def _secret_scalar(private: bytes) -> int:
    return 2**254 + int.from_bytes(sha512(private).digest()[:SIZE], "little") % 2**254 // 8 * 8
