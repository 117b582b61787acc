"""Inputs of Montgomery's reduction, made from quotients that put its partial sums at their edges.

The input is free, so any quotient q can be had: from q·p mod R where the kernel subtracts, as the MSP430's
does, and from −q·p where it adds, as AVR's does. Carries that these leave clear are in mutation/argued.py.
"""

from itertools import combinations, combinations_with_replacement, islice, product
from random import Random

PASS = 8  # the most bytes of the quotient that AVR takes at once
WORD = 2**16
STRIP = WORD**8  # of a long modulus on the MSP430


def aimed(p, radix, word_bits):
    """As (input, 0), for the word sizes whose kernels have carries that patterns miss."""
    size, inputs = radix.bit_length() // 8, []
    mostly_ones = p.to_bytes(size, "little").count(0xFF) > size / 2
    if word_bits == 8 and mostly_ones:
        inputs = _sparse_bytes(p, size)
    elif word_bits == 16:
        quotients = _runs_of_ones(size // 2) if mostly_ones else _rippling(p if p < WORD**10 else p % STRIP)
        inputs = (q * p % radix for q in quotients)
    return [(a, 0) for a in dict.fromkeys(inputs)]


def _sparse_bytes(p, size):
    """If p is mostly ones, AVR's window holds q less a little, and only zero bytes let that borrow travel.
    So a pass's quotient is its last byte and perhaps one more, and above it the input is zero, or one bit."""

    def cancelled_by(q, last):
        return -q * p % 256 ** (last + 1)

    for (other, last), byte in product(combinations(range(size), 2), (1, 0xFF)):
        if last - other < PASS:
            yield cancelled_by(0xFF * 256**last + byte * 256**other, last)
    for last, gap in product(range(size), range(1, size - 1)):
        yield cancelled_by(0xFF * 256**last, last) + 256 ** (last + gap)


def _runs_of_ones(words):
    """A small digit after large ones."""
    return (WORD**high + WORD**low - 1 for low, high in combinations_with_replacement(range(words), 2))


def _rippling(factor):
    """In the first rows the sum is q·factor for a short q, and a carry leaves zeros where it ripples."""
    random, words = Random(factor), -(-factor.bit_length() // 16)
    for length, run in (2, 2), (3, 3), (3, 2):
        for end in range(words + length - 2, words + length):
            first = 1 if run == length else random.randrange(WORD**length)
            yield from islice(with_run(factor, range(first, WORD**length), range(end - run, end), 0), 16)


def with_run(factor, quotients, places, word):
    """Each of a range of quotients whose product with the factor has the word at all of a range of places."""
    modulus, width = WORD**places.stop, WORD**places.start
    least, q = sum(word * WORD**place for place in places), quotients.start
    while True:
        low = (least - q * factor) % modulus
        step = (
            0 if -low % modulus < width else _first_multiple(factor % modulus, modulus, low, low + width - 1)
        )
        if step is None or q + step >= quotients.stop:
            return
        yield q + step
        q += step + 1


def _first_multiple(a, m, low, high):
    """The least x with low <= a·x mod m <= high, or None. If a's first turn steps over the interval, the
    number of turns solves the same problem modulo a, as in Euclid's algorithm."""
    if a == 0:
        return None
    if (x := -(-low // a)) * a <= high:
        return x
    turns = _first_multiple(m % a, a, -high % a, -low % a)
    return None if turns is None else -(-(low + m * turns) // a)
