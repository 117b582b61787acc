"""The ring of a Koblitz curve: the pair (a, b) is a - b sigma, and sigma^2 = sigma - 2 (koblitz/tnaf.h)."""

from itertools import product

from ..group import Affine
from .curve import BinaryCurve

Element = tuple[int, int]

_SIGMA = 6  # modulo tau^5: the even root of its equation modulo 32


def norm(element: Element) -> int:
    a, b = element
    return a * a - a * b + 2 * b * b


def kernel_basis(curve: BinaryCurve) -> list[Element]:
    """delta = (tau^m - 1)/(tau - 1), which kills the group, and sigma delta."""
    sign = 1 if curve.a else -1
    delta = (0, 0)
    for _ in range(curve.field.m):
        a, b = _times_sigma(delta)
        delta = (sign * a + 1, sign * b)
    return [delta, _times_sigma(delta)]


def digit_set() -> list[Element]:
    """For u = 1, 3, ..., 15, the element of least norm that is congruent to u modulo tau^5."""
    small = [(a, b) for a, b in product(range(-8, 9), repeat=2)]
    return [
        min(((a, b) for a, b in small if (a - _SIGMA * b - u) % 32 == 0), key=norm) for u in range(1, 16, 2)
    ]


def apply(curve: BinaryCurve, element: Element) -> Affine:
    """A small element with a != 0, applied to G."""
    a, b = element
    p = curve.multiple(a % curve.order)
    if b == 0:
        return p
    x, y = curve.multiple((-b if curve.a else b) % curve.order)
    return curve.add(p, (curve.field.sqr(x), curve.field.sqr(y)))


def _times_sigma(element: Element) -> Element:
    a, b = element
    return 2 * b, b - a
