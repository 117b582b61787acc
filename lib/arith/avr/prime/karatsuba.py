"""Branch-free Karatsuba multiplication and squaring, after Hutter and Schwabe (2015).

With x the weight of the high halves, L = a0·b0, H = a1·b1 and M = (a0 − a1)(b1 − b0), the product is
L + x(L + H + M) + x²H. With T = H + L1, where L1 is the high half of L, that is

    L0 + x(L0 + T0 + M0) + x²(T0 + T1 + M1) + x³T1.
"""

from contextlib import nullcontext
from dataclasses import dataclass

from .program import Byte, Number, Program, padded
from .schoolbook import operand_scanning, square_by_rows

# Tuned by trial: the longest operands that stay whole, that take an addend, and that need not park.
_MULTIPLY_BY_ROWS, _SQUARE_BY_ROWS, _WITH_ADDEND, _IN_FRAME = 8, 12, 14, 24


@dataclass
class Quarters:
    """A product before its last carry chain, which adds T1 and one carry to the third quarter."""

    low: list[Byte]  # the first two, which are final
    third: list[Byte]
    overflow: list[Byte]  # of the third: two bytes, signed
    t1: list[Byte]
    carry: Byte  # a mask

    def whole(self, program: Program) -> list[Byte]:
        top, sign = self.overflow
        extended = [*self.t1, top, *[sign] * (len(self.t1) - 1)]
        program.set_carry(self.carry)
        return self.low + program.add(self.third + self.t1, extended, carry=True)


def multiply(program: Program, a: Number, b: Number) -> None:
    program.store(_product(program, a, b, outermost=True))


def square(program: Program, a: Number) -> None:
    program.store(_square(program, a, outermost=True))


def _product(
    program: Program, a: Number, b: Number, addend: Number = (), outermost: bool = False
) -> list[Byte]:
    """a·b + addend, all of one length."""
    if len(a) <= _MULTIPLY_BY_ROWS:
        return operand_scanning(program, a, b, addend)
    park = outermost and len(a) > _IN_FRAME
    return product_quarters(program, a, b, addend, outermost, park).whole(program)[: 2 * len(a)]


def _square(program: Program, a: Number, outermost: bool = False) -> list[Byte]:
    if len(a) <= _SQUARE_BY_ROWS:
        return square_by_rows(program, a)
    return square_quarters(program, a, outermost).whole(program)[: 2 * len(a)]


def product_quarters(
    program: Program, a: Number, b: Number, addend: Number = (), outermost: bool = True, park: bool = False
) -> Quarters:
    """With `park`, L and T wait in the output, which must then be apart from the inputs."""
    k = (len(a) + 1) // 2
    # The low half of an addend rides on L, and so also lands in the middle, where the high half belongs.
    excess = [*program.sub(addend[k:], addend[:k]), *[program.mask()] * (k + 2)] if addend else []
    low = _product(program, a[:k], b[:k], addend[:k])
    if park:
        program.store(low)
    if len(a) == 2 * k and k <= _WITH_ADDEND:
        t = _product(program, b[k:], a[k:], low[k:])
    else:
        t = program.add(_product(program, b[k:], a[k:]), padded(low[k:], 2 * k))
    if park:
        program.store(t[: 2 * len(a) - 2 * k], 2 * k)
    da, a_sign = _distance(program, a[:k], a[k:])
    db, b_sign = _distance(program, b[k:], b[:k])
    negative = program.op("eor", a_sign, b_sign)
    with program.without_arguments() if outermost else nullcontext():
        m = _product(program, da, db) if k <= _MULTIPLY_BY_ROWS else _product(program, db, da)

    def add_signed(part: Number, other: Number) -> list[Byte]:
        return [
            program.op("adc", program.op("eor", x, negative), y) for x, y in zip(part, other, strict=True)
        ]

    program.set_carry(negative)
    second = add_signed(m[:k], low[:k])
    carry = program.mask()
    second = program.add(second, t[:k])
    third = add_signed(m[k:], t[:k])
    middle = program.add(second + third + program.add([negative, negative], [], carry=True), excess)
    return Quarters(low[:k] + middle[:k], middle[k:-2], middle[-2:], t[k:], carry)


def square_quarters(program: Program, a: Number, outermost: bool = True) -> Quarters:
    k = (len(a) + 1) // 2
    low = _square(program, a[:k])
    t = program.add(_square(program, a[k:]), padded(low[k:], 2 * k))
    distance, _ = _distance(program, a[:k], a[k:])
    with program.without_arguments() if outermost else nullcontext():
        m = _square(program, distance)

    second = program.sub(low[:k], m[:k])
    borrow = program.mask()
    second = program.add(second, t[:k])
    carry = program.mask()
    program.set_carry(borrow)
    third = [program.op("sbc", x, y) for x, y in zip(t[:k], m[k:], strict=True)]
    return Quarters(low[:k] + second, third, [program.mask()] * 2, t[k:], carry)


def _distance(program: Program, a: Number, b: Number) -> tuple[list[Byte], Byte]:
    """|a − b|, and the mask of a < b."""
    difference = program.sub(a, b)
    negative = program.mask()
    complement = [program.op("eor", byte, negative) for byte in difference]
    return program.sub(complement, [negative] * len(difference)), negative
