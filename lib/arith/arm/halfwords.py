"""Products on Thumb-1, whose multiplier is good for 16 by 16 bits.

One half of a word, times all the low or all the high halves of a number, gives words that do not overlap.
MULS leaves the carry alone, so such a row joins a sum in one chain, at three instructions a product. There
are two sums: of the rows that lie on words, and of those that lie halfway, which is shifted once at the end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .integers import add, chain, halves, low_product, padded
from .program import Program, Shifted, Value, Word

_MAX_PRODUCT = 0xFFFF**2


@dataclass
class _Sum:
    """Of rows that end in rising order, so that no carry has far to go."""

    p: Program
    words: list[Word] = field(default_factory=list)
    bound: int = 0

    def add_row(self, at: int, x: Word, factors: Sequence[Word]) -> None:
        p, carries = self.p, False
        self.bound += sum(_MAX_PRODUCT << 32 * (at + j) for j in range(len(factors)))
        self.words = padded(self.words, -(-self.bound.bit_length() // 32))
        for j, word in enumerate(self.words[at:]):
            term = low_product(p, x, factors[j]) if j < len(factors) else 0
            if carries and word == term == 0:
                word = term = Value(0)  # one register serves as both
            if carries or (word != 0 and term != 0):
                self.words[at + j], carries = p.operate("adcs" if carries else "adds", word, term), True
            elif word == 0:
                self.words[at + j] = term


def _split(p: Program, a: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """The low and the high halves, as values of their own, which may wait in high registers."""
    pairs = [(p.compute("uxth {0}, {1}", word), p.shift(word, -16)) for word in a]
    return [low for low, _ in pairs], [high for _, high in pairs]


def _shifted_up(p: Program, words: Sequence[Word], count: int, length: int) -> list[Word]:
    words = padded(words, length)
    return [
        p.xor(0, Shifted(below, "lsr", 32 - count), Shifted(word, "lsl", count))
        for below, word in zip([0, *words], words[:length], strict=False)
    ]


def multiply(p: Program, a: Sequence[Word], b: Sequence[Word]) -> Iterator[Word]:
    low, high = _split(p, b)
    whole, halfway = _Sum(p), _Sum(p)
    for i, word in enumerate(a):
        halfway.add_row(i, halves(p, word)[0], high)
        halfway.add_row(i, halves(p, word)[1], low)
    moved = _shifted_up(p, halfway.words, 16, len(a) + len(b))
    for i, word in enumerate(a):
        whole.add_row(i, halves(p, word)[0], low)
        whole.add_row(i + 1, halves(p, word)[1], high)
    return chain(p, ("adds", "adcs"), whole.words, moved)


def square(p: Program, a: Sequence[Word]) -> Iterator[Word]:
    n, (low, high) = len(a), _split(p, a)
    whole, halfway = _Sum(p), _Sum(p)
    for i in range(n):
        halfway.add_row(i, low[i], high)
    moved = _shifted_up(p, halfway.words, 17, 2 * n)
    for i in range(1, n):
        whole.add_row(i, low[i], low[:i])
        whole.add_row(i + 1, high[i], high[:i])
    crossed = padded(whole.words, 2 * n)
    total = add(p, moved, add(p, crossed, crossed))
    squares = (low_product(p, half, half) for pair in zip(low, high, strict=True) for half in pair)
    return chain(p, ("adds", "adcs"), total, squares)
